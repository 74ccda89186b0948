"""Finds what the input paths hold, and opens each kind with its reader."""

import logging
import re
from collections.abc import Sequence

from pyspark.sql import SparkSession

from storytree.errors import StorytreeError
from storytree.formats import kind_of
from storytree.options import FORMATS, InputOptions
from storytree.redaction import redact
from storytree.spark.paths import delta_table, list_files, literal, local_path, qualified
from storytree.spark.reading.records import record_source
from storytree.spark.reading.source import Source
from storytree.spark.reading.typed import parquet_source, table_source
from storytree.spark.table_schemas import NAMES

logger = logging.getLogger("storytree")
_TABLE = "table:"


def open_inputs(
    spark: SparkSession, inputs: Sequence[str], options: InputOptions, tables: str = ""
) -> list[Source]:
    """Files inside the folder `tables` are results, and never input."""
    sources, by_kind = [], dict[tuple[str, str], list[str]]()
    for given in inputs:
        path = given if given.startswith(_TABLE) else qualified(spark, given)
        if given.startswith(_TABLE):
            sources.append(table_source(given, spark.read.table(given.removeprefix(_TABLE))))
        elif (table := delta_table(spark, path)) is not None:
            sources.append(table_source(redact(path), table))
        else:
            for file, kind in _files(spark, given, path, options, tables).items():
                # Parquet files may differ in their columns from one folder to the next.
                root = _root(file) if kind == "parquet" else ""
                by_kind.setdefault((kind, root), []).append(file)
    for (kind, root), found in by_kind.items():
        files = list(dict.fromkeys(found))
        label = redact(files[0].removeprefix("file://")) + (
            f" and {len(files) - 1:,} more" if files[1:] else ""
        )
        if kind == "parquet":
            sources.append(parquet_source(spark, label, root, files))
        else:
            sources.append(record_source(spark, label, kind, files, options))
    return sources


def _files(
    spark: SparkSession, given: str, path: str, options: InputOptions, tables: str
) -> dict[str, str]:
    files = list_files(spark, literal(path))
    if not files and literal(path) != path:
        files = list_files(spark, path)
    own = re.compile(rf"{re.escape(str(local_path(tables) or tables))}/({'|'.join(NAMES)})/")
    files = [file for file in files if not (tables and own.match(str(local_path(file) or file)))]
    if not files:
        raise StorytreeError(
            f"The input {redact(given)} matches no file. Check the path; names that start with "
            "_ or . are skipped, and a catalog table is written table:NAME."
        )
    kinds = {file: kind for file in files if (kind := options.format or kind_of(file))}
    if not kinds:
        raise StorytreeError(
            f"The name of {redact(files[0])} does not say what it holds. If it is one of "
            f"{', '.join(FORMATS)}, pass that as --format; otherwise save it as one."
        )
    if skipped := [file for file in files if file not in kinds]:
        logger.warning(
            "Skipped %d files of unknown format, such as %s", len(skipped), redact(skipped[0])
        )
    _refuse_inner_delta(spark, [file for file, kind in kinds.items() if kind == "parquet"])
    return kinds


def _root(file: str) -> str:
    """The file's folder, above any partition folders such as day=2027-01-04."""
    return re.sub(r"(/[^/]+=[^/]*)*/[^/]*$", "", file)


def _refuse_inner_delta(spark: SparkSession, files: list[str]) -> None:
    """Read as plain Parquet, a Delta table would bring back its deleted and replaced rows."""
    for folder in {_root(file) for file in files}:
        if delta_table(spark, folder) is not None:
            raise StorytreeError(
                f"{redact(folder)} is a Delta table. Name that folder itself as the input."
            )
