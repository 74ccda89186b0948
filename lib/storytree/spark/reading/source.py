"""What every kind of input looks like once it is open."""

from collections.abc import Callable
from dataclasses import dataclass

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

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
