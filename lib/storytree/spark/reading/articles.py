"""Gives the rows of every source one shape, and marks those that cannot be used."""

import re
from collections.abc import Sequence

from pyspark.errors import AnalysisException
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from storytree.columns import USUAL_NAMES
from storytree.errors import StorytreeError
from storytree.options import InputOptions
from storytree.spark.reading.source import Source, column_of, text_of, union
from storytree.spark.views import RESERVED

_ORDER = "decimal(38, 6)"


def read_articles(
    sources: Sequence[Source], options: InputOptions, max_chars: int, stored_types: dict[str, str]
) -> DataFrame:
    """Rows of id, title, text, the input_ columns, kept, source, line, and fault: reason, detail.

    Kept columns take the types that the table has for them, if it has any.
    """
    for name in options.keep:
        _check_kept_name(name)
    sources = [source for source in sources if source.names] or sources[:1]
    kept = [_kept(source, options) for source in sources]
    types = {}
    for name in options.keep:
        found = [
            s.frame.select(own[name]).dtypes[0][1] for s, own in zip(sources, kept, strict=True)
        ]
        types[name] = stored_types.get(name.lower()) or next(
            (t for t in found if t != "void"), "string"
        )
    frames = [_rows(*pair, types, options, max_chars) for pair in zip(sources, kept, strict=True)]
    return union(frames)


def _check_kept_name(name: str) -> None:
    if name.lower() in RESERVED:
        raise StorytreeError(
            f"--keep {name}: storytree has its own column of that name. Keep it under another: "
            f"--keep given_{name}={name}"
        )
    if re.search(r"[\s,;{}()=]", name):
        plain = re.sub(r"\W+", "_", name)
        raise StorytreeError(
            f"--keep {name}: Delta allows no spaces or brackets in a name. Keep it under another: "
            f"--keep '{plain}={name}'"
        )


def _kept(source: Source, options: InputOptions) -> dict[str, Column]:
    names = {
        name: column_of(source, "kept", given, "--keep") for name, given in options.keep.items()
    }
    return {name: source.as_typed(found) if found else F.lit(None) for name, found in names.items()}


def _rows(
    source: Source,
    kept: dict[str, Column],
    types: dict[str, str],
    options: InputOptions,
    max_chars: int,
) -> DataFrame:
    names = {
        role: column_of(source, role, getattr(options, f"{role}_column")) for role in USUAL_NAMES
    }
    given_id, text, title, language = (text_of(source, name) for name in names.values())
    title, language = (F.nullif(value, F.lit("")) for value in (title, language))
    content = [F.coalesce(value, F.lit("")) for value in (title, text, language)]
    derived = (
        F.sha2(F.concat_ws("\n", *content[:2]), 256).substr(1, 32)
        if source.default_id is None
        else source.default_id
    )
    row_id = F.when(given_id.rlike(r"\S"), given_id).when(
        source.origin["problem"].isNull() | F.lit(source.default_id is not None), derived
    )
    order, bad_order = _order(source, options.order_column)

    checks = [
        (
            ~F.is_valid_utf8(F.concat_ws("", given_id, title)) | ~F.is_valid_utf8(text),
            "invalid_text",
            None,
        ),
        (text.isNull() | ((F.octet_length(text) < 500) & ~text.rlike(r"\S")), "empty_text", None),
        # Counting bytes is quicker, and clears nearly every text.
        ((F.octet_length(text) > max_chars) & (F.length(text) > max_chars), "too_long", None),
        (
            bad_order,
            "bad_value",
            f"{options.order_column} is neither a number nor an ISO 8601 time",
        ),
    ]
    if source.loosely_typed:
        nested = text.substr(1, 1).isin("[", "{") & F.try_parse_json(text).isNotNull()
        checks.append(
            (nested, "bad_value", f"{names['text']} is a JSON list or object, not a string")
        )
    values = []
    for name, value in kept.items():
        converted, misfit = _converted(source, name, value, types[name])
        values.append(converted.alias(name))
        checks.append(
            (
                misfit,
                "bad_value",
                f"{name} does not fit its stored type, {types[name]}; keep it under a new name",
            )
        )
    origin = source.origin
    fault = F.when(origin["problem"].isNotNull(), F.array(origin["problem"], origin["detail"]))
    for failed, reason, detail in checks:
        fault = fault.when(failed, F.array(F.lit(reason), F.lit(detail)))
    return source.frame.select(
        F.make_valid_utf8(row_id).alias("id"),
        title.alias("title"),
        text.alias("text"),
        language.alias("input_language"),
        order.alias("input_order"),
        F.xxhash64(*content, origin["problem"]).alias("input_hash"),
        F.struct(*values).alias("kept"),
        origin["source"].alias("source"),
        origin["line"].alias("line"),
        fault.alias("fault"),
    )


def _order(source: Source, given: str | None) -> tuple[Column, Column]:
    """A number or a time as one comparable value, and whether a value is neither."""
    text = text_of(source, given and column_of(source, "order", given))
    seconds = F.unix_micros(text.try_cast("timestamp")).cast("decimal(28, 0)") / 1_000_000
    order = F.coalesce(text.try_cast(_ORDER), seconds.cast(_ORDER))
    return order, order.isNull() & text.rlike(r"\S")


def _converted(source: Source, name: str, value: Column, wanted: str) -> tuple[Column, Column]:
    """The value in the wanted type, and whether that loses something."""
    found = source.frame.select(value).dtypes[0][1]
    if found == wanted:
        return value, F.lit(False)
    if wanted == "string" and found.startswith(("array", "map", "struct")):
        return F.to_json(value), F.lit(False)
    converted = value.try_cast(wanted)
    exact = found in ("string", "void") or wanted == "string"
    misfit = value.isNotNull() & (
        converted.isNull() if exact else ~converted.try_cast(found).eqNullSafe(value)
    )
    try:
        source.frame.select(misfit).schema  # noqa: B018 (Spark checks the cast here)
    except AnalysisException:
        raise StorytreeError(
            f"The kept column {name} is {found} in {source.label}, but {wanted} elsewhere. "
            f"Keep it under a new name: --keep {name}_2={name}"
        ) from None
    return converted, misfit
