"""Cuts JSON Lines, a JSON array or a run of objects into its objects, as they were written."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import TextIO

from storytree.formats.record import Record, broken, undecodable

MAX_DOCUMENT_CHARS = 200_000_000
_BETWEEN = re.compile(r"[\s,\[\]]*")
_DECODER = json.JSONDecoder(strict=False)


def json_records(stream: TextIO) -> Iterator[Record]:
    number, first = 0, " "
    while first and not first.strip():
        number, first = number + 1, stream.readline(MAX_DOCUMENT_CHARS + 1).removeprefix("\ufeff")
    if problem := undecodable(first[:6], number):
        yield problem
    elif first.lstrip().startswith("[") or first.rstrip().endswith(("{", ",")):
        yield from _objects(first + stream.read(MAX_DOCUMENT_CHARS + 1), number)
    else:
        for at, line in enumerate(chain([first], stream), number):
            if line.strip():
                yield undecodable(line, at) or Record(at, json=line)


def _objects(text: str, line: int) -> Iterator[Record]:
    if len(text) > MAX_DOCUMENT_CHARS:
        detail = f"a JSON array may have {MAX_DOCUMENT_CHARS:,} characters; save it as JSON Lines"
        yield Record(line, problem="too_long", detail=detail)
        return
    counted = end = 0
    while (start := _BETWEEN.match(text, end).end()) < len(text):  # type: ignore[union-attr]
        line, counted = line + text.count("\n", counted, start), start
        try:
            end = _DECODER.raw_decode(text, start)[1]
        except (ValueError, RecursionError):
            cause = f"not JSON, so the file's last {len(text) - start:,} characters are unread"
            yield broken(line, cause, text[start:])
            return
        yield undecodable(text[start:end], line) or Record(line, json=text[start:end])
