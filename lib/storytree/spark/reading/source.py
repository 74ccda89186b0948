"""What every kind of input looks like once it is open."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import reduce

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from storytree.columns import find_column
from storytree.errors import StorytreeError
from storytree.redaction import PASSWORD_IN_URI


@dataclass(frozen=True)
class Source:
    label: str  # For messages.
    frame: DataFrame
    names: list[str]
    as_text: Callable[[str], Column]  # A column as it was written.
    as_typed: Callable[[str], Column]
    origin: Column  # A struct from `origin_of`.
    default_id: Column | None = None
    loosely_typed: bool = False  # Then `as_text` may give JSON where a string belongs.
    release: Callable[[], object] = lambda: None  # Frees what was stored to read it.


def column_of(source: Source, role: str, given: str | None, flag: str | None = None) -> str | None:
    try:
        return (
            find_column(source.names, role, given, flag or f"--{role}-column")
            if source.names
            else None
        )
    except StorytreeError as error:
        raise StorytreeError(f"In {source.label}: {error}") from None


def text_of(source: Source, name: str | None) -> Column:
    return source.as_text(name) if name else F.lit(None).cast("string")


def union(frames: Iterable[DataFrame]) -> DataFrame:
    return reduce(lambda a, b: a.unionByName(b), frames)


def origin_of(
    source: Column,
    line: Column | None = None,
    problem: Column | None = None,
    detail: Column | None = None,
) -> Column:
    """Where a row came from and, if it is broken, how."""
    fields = {"source": source, "line": line, "problem": problem, "detail": detail}
    return F.struct(
        *(
            (F.lit(None) if value is None else value)
            .cast("bigint" if name == "line" else "string")
            .alias(name)
            for name, value in fields.items()
        )
    )


def file_name() -> Column:
    return F.url_decode(F.replace(F.col("_metadata.file_path"), F.lit("+"), F.lit("%2B")))


def shown_path(name: str) -> Column:
    """A column of URIs as they are stored: without a password, and local ones as plain paths."""
    return F.regexp_replace(F.regexp_replace(name, PASSWORD_IN_URI, "$1***@"), "^file:/+", "/")
