"""The Python interface. It needs no Java."""

from collections.abc import Iterable
from typing import Any

import pyarrow as pa

from storytree.errors import StorytreeError
from storytree.pipeline import pipeline_for
from storytree.schema import REASONS
from storytree.settings import Settings, SettingsLike, as_settings


def analyze(
    texts: Iterable[str | None],
    titles: Iterable[str | None] | None = None,
    settings: SettingsLike = None,
    *,
    languages: Iterable[str | None] | None = None,
) -> pa.Table:
    """One row for each text, in order. A text that cannot be used gets a reason in `error`.

    `settings` is a `Settings`, a TOML file's path, or a mapping like `{"summary.words": 60}`.
    Languages that are not given are detected.
    """
    strings = _strings(texts, "texts")
    others = {"titles": titles, "languages": languages}
    columns = {name: _strings(given, name) for name, given in others.items() if given is not None}
    for name, column in columns.items():
        if len(column) != len(strings):
            raise StorytreeError(
                f"There are {len(strings)} texts but {len(column)} {name}. "
                "Give one for each text, with None where it is missing."
            )
    return pipeline_for(as_settings(settings)).analyze(strings, *map(columns.get, others))


def summarize(
    text: str,
    sentences: int | None = None,
    words: int | None = None,
    ratio: float | None = None,
    method: str | None = None,
    *,
    settings: SettingsLike = None,
) -> list[str]:
    """The text's key sentences, in order. A text without words has none."""
    given = {"sentences": sentences, "words": words, "ratio": ratio, "method": method}
    changes = {f"summary.{key}": value for key, value in given.items() if value is not None}
    row = analyze([text], settings=as_settings(settings).changed(changes))
    if row["error"][0].as_py() == "empty_text":
        return []
    summary: str = _checked(row)["summary"][0].as_py()
    return summary.split("\n")


def analyze_one(text: str, title: str | None, settings: Settings) -> dict[str, Any]:
    """One text's result row, or an error that says why it cannot be used."""
    row: dict[str, Any] = _checked(analyze([text], [title], settings)).to_pylist()[0]
    return row


def _checked(row: pa.Table) -> pa.Table:
    if reason := row["error"][0].as_py():
        raise StorytreeError(f"Cannot analyse this text ({reason}): {REASONS[reason]}.")
    return row


def _strings(values: Any, name: str) -> list[str | None]:
    if isinstance(values, str | bytes):
        raise StorytreeError(f"`{name}` is a single string. Pass a list of them: [text].")
    strings = values.to_pylist() if hasattr(values, "to_pylist") else list(values)
    for row, value in enumerate(strings):
        if value is None or isinstance(value, str):
            continue
        if repr(value) not in ("nan", "<NA>", "np.float64(nan)"):  # pandas' missing values
            raise StorytreeError(
                f"{name}[{row}] has the type {type(value).__name__}. Pass a string, or None."
            )
        strings[row] = None
    return strings
