"""Inputs that carry their own schema: Parquet, Delta and catalog tables."""

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F

from storytree.errors import StorytreeError
from storytree.spark.paths import literal, local_path
from storytree.spark.reading.source import Source, file_name, origin_of
from storytree.spark.sql_text import column


def parquet_source(spark: SparkSession, label: str, root: str, files: list[str]) -> Source:
    reader = spark.read.option("mergeSchema", True).option("basePath", root)
    return table_source(
        label, reader.parquet(*map(literal, files)), file_name(), _nanoseconds(files[0])
    )


def _nanoseconds(file: str) -> frozenset[str]:
    """The timestamps that pandas writes by default, which Spark reads only as integers."""
    path = local_path(file)
    fields = pq.read_schema(path) if path and path.exists() else []
    return frozenset(
        f.name for f in fields if pa.types.is_timestamp(f.type) and f.type.unit == "ns"
    )


def table_source(
    label: str,
    frame: DataFrame,
    origin: Column | None = None,
    nanoseconds: frozenset[str] = frozenset(),
) -> Source:
    types = dict(frame.dtypes)

    def as_typed(name: str) -> Column:
        if name in nanoseconds and types[name] == "bigint":
            return F.timestamp_micros(F.call_function("div", column(name), F.lit(1000)))
        return column(name)

    def as_text(name: str) -> Column:
        value = as_typed(name)
        if types[name].startswith(("array", "map", "struct")):
            raise StorytreeError(
                f"The column {name} of {label} holds {types[name]}, where a string belongs. Name "
                "another column."
            )
        if types[name] in ("double", "float"):  # pandas turns integers with gaps into floats.
            whole = value.try_cast("bigint")
            return F.when(whole == value, whole.cast("string")).when(
                ~F.isnan(value), value.cast("string")
            )
        return value.cast("string")

    return Source(
        label,
        frame,
        frame.columns,
        as_text,
        as_typed,
        origin_of(F.lit(label) if origin is None else origin),
    )
