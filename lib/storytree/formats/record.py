"""One row of a file, or the reason why it could not be read."""

import re
from typing import NamedTuple

EXCERPT_CHARS = 80
ENCODING_ADVICE = "pass the file's encoding, such as --encoding cp1252 or --encoding utf-16"
_UNDECODED = re.compile("[\ud800-\udfff]")


class Record(NamedTuple):
    line: int | None
    fields: dict[str, str] | None = None
    json: str | None = None  # An object as it was written, so that numbers keep their digits.
    problem: str | None = None
    detail: str | None = None


def broken(line: int, cause: str, text: str) -> Record:
    return Record(line, problem="broken_row", detail=f"{cause}: {text[:EXCERPT_CHARS]!r}")


def undecodable(text: str, line: int | None) -> Record | None:
    """A reject, if the text holds bytes that its encoding does not allow."""
    found = None if text.isascii() else _UNDECODED.search(text)
    # UTF-16 without its mark decodes as UTF-8, with a zero byte after each letter.
    if found or text.count("\0", 0, 8) > 2:
        byte = ord(found[0]) & 0xFF if found else 0
        detail = f"the byte 0x{byte:02x} is not text in this encoding; {ENCODING_ADVICE}"
        return Record(line, problem="bad_encoding", detail=detail)
    return None
