"""Runs a user's query and prints its rows, a partition at a time."""

import csv
import json
import sys
from collections.abc import Iterator
from typing import Any

from pyspark.errors import AnalysisException, ParseException
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import DataType, NumericType
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from storytree.errors import StorytreeError
from storytree.settings import Settings
from storytree.spark.failures import sql_cause
from storytree.spark.tables import Tables
from storytree.spark.udf import analysis_udf
from storytree.spark.views import VIEWS, create_views, views_in
from storytree.terminal import inert_cell, printable

_TABLE_ROWS = 1000
_JSON = {"ignoreNullFields": "false"}


def run_query(
    tables: Tables, query: str, settings: Settings, parameters: dict[str, str]
) -> DataFrame:
    if names := views_in(query):
        create_views(tables, names)
    if "storytree" in query.lower():
        tables.spark.udf.register("storytree", analysis_udf(tables.spark, settings))
    try:
        result = tables.spark.sql(query, parameters or None)
        result.schema  # noqa: B018 (Connect checks a query only now)
    except (AnalysisException, ParseException) as error:
        views = f" The views are {', '.join(VIEWS)}." if "TABLE_OR_VIEW" in str(error) else ""
        raise StorytreeError(f"{sql_cause(error)}{views}") from error
    return result


def print_result(result: DataFrame, style: str) -> None:
    names, types = result.columns, [field.dataType for field in result.schema]
    # By position, since two columns may share a name.
    frame = result.toDF(*(f"c{place}" for place in range(len(names))))
    if style == "json":
        row = F.struct(
            *(F.col(own).alias(name) for own, name in zip(frame.columns, names, strict=True))
        )
        for (line,) in _rows(frame.select(F.to_json(row, _JSON))):
            print(
                line if line.isprintable() else json.dumps(json.loads(line), separators=(",", ":"))
            )
        return
    cells = frame.select(*map(_as_text, frame.columns, types))
    numeric = [isinstance(kind, NumericType) for kind in types]
    if style == "csv":
        _print_csv(names, numeric, _rows(cells))
    else:
        _print_table(names, numeric, cells.take(_TABLE_ROWS + 1))


def _rows(frame: DataFrame) -> Iterator[tuple[str, ...]]:
    return frame.toLocalIterator(prefetchPartitions=True)


def _as_text(name: str, kind: DataType) -> Column:
    nested = kind.typeName() in ("array", "map", "struct")
    return F.to_json(name, _JSON) if nested else F.make_valid_utf8(F.col(name).cast("string"))


def _print_csv(names: list[str], numeric: list[bool], rows: Iterator[tuple[str, ...]]) -> None:
    shown = printable if sys.stdout.isatty() else str
    writer = csv.writer(sys.stdout)
    writer.writerow(map(inert_cell, names))
    for row in rows:
        cells = zip(row, numeric, strict=True)
        writer.writerow(
            cell if is_number or not cell else inert_cell(shown(cell)) for cell, is_number in cells
        )


def _print_table(names: list[str], numeric: list[bool], rows: list[Any]) -> None:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for name, is_number in zip(names, numeric, strict=True):
        table.add_column(
            Text(printable(name)), justify="right" if is_number else "left", overflow="fold"
        )
    for row in rows[:_TABLE_ROWS]:
        table.add_row(
            *(Text("NULL", "dim") if cell is None else Text(printable(cell)) for cell in row)
        )
    console = Console()
    console.width = max(console.width if console.is_terminal else 160, 12 * len(names))
    console.print(table)
    if len(rows) > _TABLE_ROWS:
        print(
            f"Only the first {_TABLE_ROWS:,} rows are shown. --format csv or json gives all.",
            file=sys.stderr,
        )
