"""The inputs of the commands that train and evaluate."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING

from storytree.cli import cluster, common, inputs
from storytree.errors import StorytreeError

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

    from storytree.training.corpus import Example

MAX_ROWS = 300_000  # These are held in the driver's memory.
_COLUMNS = ("label", "series", "topic", "story_starts", "sentences", "starts")


def add_labelled(
    commands: common.Commands,
    name: str,
    handler: Callable[[Namespace], None],
    tables: bool | None = None,
) -> ArgumentParser:
    parser = common.add_command(commands, name, handler)
    parser.add_argument("inputs", metavar="INPUT", nargs="+", help="as for `storytree run`")
    inputs.add_reading(parser).add_argument(
        "--only", metavar="COLUMN=VALUE", action="append", default=[], help="use only such rows"
    )
    common.add_settings(parser)
    cluster.add_spark(parser, tables)
    return parser


def add_seed(parser: ArgumentParser) -> None:
    parser.add_argument("--seed", type=common.number(int, 0, 2**32 - 1), default=0)


def rows_of(args: Namespace, **columns: str | None) -> "DataFrame":
    from storytree.spark.reading.labelled import read_labelled

    reading = inputs.reading_of(args)
    return read_labelled(cluster.spark_of(args), args.inputs, reading, columns, args.only)


def examples_of(args: Namespace, **columns: str | None) -> list["Example"]:
    """In an order that depends on the rows alone, so that a seed decides the whole result."""
    from storytree.training import corpus

    rows = rows_of(args, **dict.fromkeys(_COLUMNS) | columns)
    if rows.count() > MAX_ROWS:
        raise StorytreeError(f"This command takes at most {MAX_ROWS:,} rows. Give it a sample.")
    table = rows.toArrow().sort_by([(name, "ascending") for name in ("source", "id", "text")])
    groups = groupby(table.to_pylist(), itemgetter("source"))
    if examples := [
        example for source, own in groups for example in corpus.examples_of(own, source)
    ]:
        return examples
    raise StorytreeError("The input has no row with a usable text. Check it, and --only.")
