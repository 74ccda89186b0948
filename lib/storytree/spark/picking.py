"""Fetches a few articles from a large table, reading the text of only the files that hold them."""

from collections.abc import Callable
from typing import Any
from urllib.parse import unquote

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from storytree.spark.paths import literal

_SAMPLED_BYTES = 128 << 20  # A sample comes from files of this size in all, if they hold enough.
_SAMPLED_FILES = 200

Places = dict[str, str]  # For each id, the URI of the data file that holds its current row.


def places_of(selected: DataFrame, size: int, files: list[str] | None = None) -> Places:
    """Up to `size` rows, in the order of their ids' hashes."""
    rows = selected.select("id", F.col("_metadata.file_path").alias("path"))
    rows = rows if files is None else rows.where(F.col("path").isin(files))
    return {row.id: row.path for row in rows.orderBy(F.xxhash64("id"), "id").take(size)}


def sample_places(selected: DataFrame, size: int) -> tuple[Places, int]:
    """A repeatable sample, and the number of rows that it was drawn from.

    Ids are spread evenly over files, so a sample of the whole table would touch every file.
    """
    metadata = [F.col(f"_metadata.file_{name}").alias(name) for name in ("path", "name", "size")]
    files = selected.groupBy(*metadata).agg(F.count("*").alias("rows"))
    counted = files.withColumn("order", F.xxhash64("name")).collect()
    chosen: list[str] = []
    rows = size_read = 0
    for file in sorted(counted, key=lambda file: file.order):
        size_read += file.size
        if rows >= size and (size_read > _SAMPLED_BYTES or len(chosen) >= _SAMPLED_FILES):
            break
        chosen.append(file.path)
        rows += file.rows
    places = places_of(selected, size, chosen) if size and chosen else {}
    return places, sum(file.rows for file in counted)


def fetch(
    articles: DataFrame, places: Places, shape: Callable[[DataFrame], DataFrame]
) -> list[dict[str, Any]]:
    """The rows in `places`, each put through `shape`, which must keep `id`."""
    if not places:
        return []
    # Delta does not skip files by name, so these are read as plain Parquet. They may also hold
    # replaced versions of a row, which the file's name tells apart from the current one.
    paths = [literal(unquote(path)) for path in sorted(set(places.values()))]
    files = articles.sparkSession.read.schema(articles.schema).parquet(*paths)
    current = [f"{unquote(path).rpartition('/')[2]}/{key}" for key, path in places.items()]
    is_current = F.concat_ws("/", "_metadata.file_name", "id").isin(current)
    is_wanted = F.col("id").isin(list(places))
    rows = shape(files.where(is_wanted & is_current)).collect()
    if len(rows) != len(places):  # As under column mapping, which renames the files' columns.
        rows = shape(articles.where(is_wanted)).collect()
    found = {row.id: row.asDict(recursive=True) for row in rows}
    return [found[key] for key in places if key in found]
