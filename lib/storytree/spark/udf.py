"""The one crossing from the JVM to Python: an iterator pandas UDF around the pipeline."""

from collections.abc import Iterator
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
from storytree.spark.shipping import Shipment

RESULT_TYPE = from_arrow_schema(RESULT)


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
    # Bytes that are not UTF-8 would stop the task, so they never reach Python.
    result = udf(F.try_validate_utf8(text), F.make_valid_utf8(title), F.make_valid_utf8(language))
    columns = {name: result[name] for name in RESULT.names}
    columns["text"] = F.coalesce(result["text"], F.try_validate_utf8(text))
    columns["error"] = F.when(
        result["error"].isNotNull() & ~F.is_valid_utf8(text), "invalid_text"
    ).otherwise(result["error"])
    return [value.alias(name) for name, value in columns.items()]


def _analyze_batches(
    batches: Iterator[Any],
    settings: Settings,
    stored: bool,
    echo: bool,
) -> Iterator[pd.DataFrame]:
    from storytree.pipeline import pipeline_for

    for batch in batches:
        columns = [_strings(column) for column in (batch if isinstance(batch, tuple) else [batch])]
        results = pipeline_for(settings).analyze(*columns, stored=stored).combine_chunks()
        if not echo:
            given = pa.array(columns[0], pa.string())
            changed = pc.if_else(pc.equal(results["text"], given), None, results["text"])
            results = results.set_column(0, "text", changed)
        yield _ArrowFrame(
            {name: pd.arrays.ArrowExtensionArray(results[name]) for name in RESULT.names}
        )


def _strings(column: pd.Series) -> list[str | None]:
    return [
        value if isinstance(value, str) else None if pd.isna(value) is True else _text_of(value)
        for value in column.tolist()
    ]


def _text_of(value: Any) -> str:
    if not isinstance(value, bytes | bytearray):
        raise StorytreeError(
            f"storytree() takes strings, not {type(value).__name__}. Cast the column to string."
        )
    return value.decode(errors="surrogateescape")
