"""Keeps users' text from acting on a terminal or in a spreadsheet."""

import re

# Control characters but for tab and line feed, and those that reorder text.
_ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_FORMULA = re.compile(r"[\t\r]|[\s\ufeff]*[=+\-@＝＋－＠]")


def printable(text: str) -> str:
    return _ACTIVE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def inert_cell(text: str) -> str:
    """A leading apostrophe makes a spreadsheet show a would-be formula as text."""
    return f"'{text}" if _FORMULA.match(text) else text
