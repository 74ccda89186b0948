"""Arguments that several commands share."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from storytree.columns import USUAL_NAMES
from storytree.errors import StorytreeError
from storytree.files import are_small
from storytree.formats import kind_of
from storytree.formats.record import ENCODING_ADVICE, undecodable
from storytree.options import FORMATS, InputOptions
from storytree.redaction import redact
from storytree.terminal import printable
from storytree.text.html import page_title

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

    from storytree.settings import Settings
    from storytree.spark.tables import Tables

Commands = Any  # What `add_subparsers` returns; argparse keeps its class private.


def add_command(
    commands: Commands, name: str, handler: Callable[[Namespace], None]
) -> ArgumentParser:
    """The handler's docstring is the command's help."""
    parser: ArgumentParser = commands.add_parser(
        name, help=handler.__doc__, description=handler.__doc__
    )
    parser.set_defaults(handler=handler)
    return parser


def number(kind: type, lowest: float, highest: float = float("inf")) -> Callable[[str], Any]:
    def parse(text: str) -> Any:
        if not lowest <= kind(text) <= highest:
            limit = (
                f"at least {lowest}" if highest == float("inf") else f"from {lowest} to {highest}"
            )
            raise ArgumentTypeError(f"{text} is out of range; give a number {limit}")
        return kind(text)

    parse.__name__ = kind.__name__
    return parse


def add_settings(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("settings")
    group.add_argument("--conf", metavar="FILE", help="a TOML file of settings")
    group.add_argument(
        "--set",
        metavar="KEY=VALUE",
        action="append",
        default=[],
        help="one setting, such as summary.words=60",
    )


def settings_of(args: Namespace) -> "Settings":
    from storytree.settings import load_settings

    return load_settings(args.conf, args.set)


def checked_settings(args: Namespace) -> "Settings":
    """The settings, tried on this machine first, so that a fault shows before Spark starts."""
    settings = settings_of(args)
    if not settings.is_self_contained:
        from storytree.pipeline import pipeline_for

        pipeline_for(settings.changed({"boundaries.device": "cpu"}))
    return settings


def add_spark(parser: ArgumentParser, tables: bool | None = True) -> None:
    """`tables` says whether --tables is required; None leaves it out."""
    if tables is not None:
        parser.add_argument(
            "--tables",
            metavar="DIR",
            required=tables,
            help="the folder of Delta tables: a path or a Hadoop URI",
        )
    group = parser.add_argument_group("Spark")
    group.add_argument(
        "--master",
        metavar="URL",
        help="a Spark master, or sc://HOST for Connect (default: a local Spark)",
    )
    group.add_argument(
        "--spark-conf", metavar="KEY=VALUE", action="append", default=[], help="a Spark property"
    )
    group.add_argument("--verbose", action="store_true", help="show Spark's log and whole traces")


def spark_of(args: Namespace) -> "SparkSession":
    from storytree.spark.session import get_session

    for pair in args.spark_conf:
        if "=" not in pair:
            raise StorytreeError(f"--spark-conf {pair}: write KEY=VALUE.")
    conf = dict(pair.split("=", 1) for pair in args.spark_conf)
    reads = getattr(args, "inputs", None) if not getattr(args, "refresh", False) else None
    return get_session(args.master, conf, args.verbose, are_small(reads or [args.tables]))


def tables_of(args: Namespace) -> "Tables":
    from storytree.spark.tables import Tables

    return Tables(spark_of(args), args.tables)


def add_encoding(parser: Any) -> None:
    parser.add_argument("--encoding", default="utf-8", help="of text files (default: utf-8)")


def add_reading(parser: ArgumentParser) -> Any:
    group = parser.add_argument_group("reading")
    group.add_argument("--format", choices=FORMATS, help="default: from each file's name")
    add_encoding(group)
    for role in ("id", "text", "title", "language"):
        group.add_argument(
            f"--{role}-column", metavar="C", help="default: the column with a usual name"
        )
    return group


def reading_of(args: Namespace) -> InputOptions:
    given = {own.name: getattr(args, own.name) for own in fields(InputOptions) if own.name in args}
    keep = {}
    for item in filter(str.strip, ",".join(given.pop("keep", [])).split(",")):
        name, _, source = map(str.strip, item.partition("="))
        role = name.lower()
        if source or role not in USUAL_NAMES or given.get(f"{role}_column"):  # Else stored anyway.
            keep[name] = source or name
    return InputOptions(**given, keep=keep)


def read_text(path: str, encoding: str) -> str:
    """A file's text, or standard input's for "-"."""
    InputOptions(encoding=encoding)
    try:
        data = sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes()
        text = data.decode(encoding).removeprefix("\ufeff")
    except OSError as error:
        raise StorytreeError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except UnicodeError as error:
        raise StorytreeError(
            f"{path} is not {encoding} text ({error}): {ENCODING_ADVICE}."
        ) from error
    if problem := undecodable(text, None):
        raise StorytreeError(f"In {path}, {problem.detail}.")
    return text


def say(message: str) -> None:
    """A line about the work, as opposed to its output."""
    print(printable(redact(message)), file=sys.stderr)


def read_article(args: Namespace) -> tuple[str, str | None]:
    """The text and the title of the one article in `args.file`."""
    kind = kind_of(args.file)
    if kind not in (None, "text", "html"):
        raise StorytreeError(
            f"{args.file} is a table of articles, not one text. Use `storytree run`."
        )
    text = read_text(args.file, args.encoding)
    return text, args.title or (page_title(text) if kind == "html" else None)
