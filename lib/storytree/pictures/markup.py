"""Writes HTML and SVG. A plain string is always text; only `Markup` is passed on as it is."""

import html
import re

_PAGE_BREAKS = re.compile("[\x0b\x0c\x1c-\x1e\x85]")
_FORBIDDEN = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")

Value = str | float | None


class Markup(str):
    """A string that is already escaped."""


def escape(text: str) -> Markup:
    if isinstance(text, Markup):
        return text
    return Markup(html.escape(_FORBIDDEN.sub("\ufffd", _PAGE_BREAKS.sub("\n", text))))


def join(*parts: str) -> Markup:
    return Markup("".join(map(escape, parts)))


def tag(name: str, /, *children: str, **attributes: Value) -> Markup:
    """`font_size` becomes `font-size` and `class_` becomes `class`. None leaves one out."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{_attribute(value)}"'
        for key, value in attributes.items()
        if value is not None
    )
    return Markup(f"<{name}{written}>{join(*children)}</{name}>")


def _attribute(value: str | float) -> str:
    return escape(str(value)) if isinstance(value, str) else f"{round(value, 2):g}"


def shortened(text: str, length: int) -> str:
    """One line of at most `length` characters."""
    line = " ".join(text[: 20 * length].split())
    return line if len(line) <= length else f"{line[: length - 1].rstrip()}…"
