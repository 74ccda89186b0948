"""The one crossing from the JVM to Python: an iterator pandas UDF around the pipeline."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import Column, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.pandas.functions import pandas_udf
from pyspark.sql.pandas.types import from_arrow_schema

from storytree.errors import StorytreeError
from storytree.schema import RESULT
from storytree.settings import Settings
from storytree.spark.session import cores_of, is_local
from storytree.spark.shipping import Shipment

RESULT_TYPE = from_arrow_schema(RESULT)
_WARM_UP = "storytree-warm-up"


class _ArrowSeries(pd.Series):  # type: ignore[misc]
    def apply(self, *args: Any, **kwargs: Any) -> "_ArrowSeries":
        # Spark would rebuild every nested value in Python. These already have its exact type.
        return self


class _ArrowFrame(pd.DataFrame):  # type: ignore[misc]
    _constructor_sliced = _ArrowSeries

    @property
    def _constructor(self) -> type["_ArrowFrame"]:
        return _ArrowFrame


def analysis_udf(
    spark: SparkSession, settings: Settings, stored: bool = False, echo: bool = True
) -> Any:
    """A UDF of a text and, optionally, a title and a language.

    Without `echo`, a `text` that is the given one comes back null, which saves sending it twice.
    """
    shipment = Shipment.of(spark, settings)

    def storytree(batches: Iterator[pd.DataFrame]) -> Iterator[pd.DataFrame]:
        shipment.unpack()
        return _analyze_batches(batches, settings, stored, echo)

    return pandas_udf(storytree, RESULT_TYPE)  # type: ignore[call-overload]


def result_columns(
    spark: SparkSession,
    settings: Settings,
    text: Column,
    title: Column,
    language: Column,
    *,
    stored: bool = False,
) -> list[Column]:
    """The result columns. Selected together, they run the UDF once."""
    udf = analysis_udf(spark, settings, stored, echo=False)
    # As bytes: invalid UTF-8 in a string would stop the task, and Python checks it far faster.
    result = udf(text.cast("binary"), F.make_valid_utf8(title), F.make_valid_utf8(language))
    columns = {name: result[name] for name in RESULT.names}
    is_valid = ~result["error"].eqNullSafe("invalid_text")
    columns["text"] = F.when(is_valid, F.coalesce(result["text"], text))
    return [value.alias(name) for name, value in columns.items()]


@contextmanager
def warming_up(spark: SparkSession, settings: Settings) -> Iterator[Callable[[], None]]:
    """Start a local Python worker while Delta starts too. Gives a function that waits for it."""

    def analyse_nothing() -> None:
        spark.sparkContext.addJobTag(_WARM_UP)  # For this thread's jobs only.
        nothing = F.lit(None).cast("string")
        columns = result_columns(spark, settings, nothing, nothing, nothing)
        spark.range(1, numPartitions=1).select(columns).collect()

    with ThreadPoolExecutor(1) as beside:
        is_wanted = settings.is_self_contained and is_local(spark) and cores_of(spark) > 1
        # A fault is left for the real work to meet and report.
        jobs = [beside.submit(analyse_nothing)] if is_wanted else []
        try:
            yield beside.shutdown
        finally:
            while wait(jobs, 0.1).not_done:
                spark.sparkContext.cancelJobsWithTag(_WARM_UP)


def _analyze_batches(
    batches: Iterator[Any],
    settings: Settings,
    stored: bool,
    echo: bool,
) -> Iterator[pd.DataFrame]:
    from storytree.pipeline import pipeline_for

    for batch in batches:
        inputs = batch if isinstance(batch, tuple) else [batch]
        results = pipeline_for(settings).analyze(*map(_strings, inputs), stored=stored)
        results = results.combine_chunks()
        if not echo:
            is_same = pc.equal(results["text"].cast(pa.binary()), pa.array(inputs[0], pa.binary()))
            results = results.set_column(0, "text", pc.if_else(is_same, None, results["text"]))
        yield _ArrowFrame(
            {name: pd.arrays.ArrowExtensionArray(results[name]) for name in RESULT.names}
        )


def _strings(column: pd.Series) -> list[str | None]:
    return list(map(_string, column.tolist()))


def _string(value: Any) -> str | None:
    if isinstance(value, bytes | bytearray):
        return value.decode(errors="surrogateescape")
    if value is None or isinstance(value, str):
        return value
    if pd.isna(value) is True:
        return None
    raise StorytreeError(
        f"storytree() takes strings, not {type(value).__name__}. Cast the column to string."
    )
