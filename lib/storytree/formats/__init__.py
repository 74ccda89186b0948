"""Parsers for the files that Spark's own readers would misread in silence. None needs Spark."""

import io
from collections.abc import Collection, Iterable, Iterator
from pathlib import PurePosixPath

from storytree.formats.delimited import delimited_records
from storytree.formats.json_values import json_records
from storytree.formats.record import Record, undecodable
from storytree.text.html import page_title

KINDS = {
    **dict.fromkeys((".jsonl", ".ndjson", ".jsonlines"), "jsonl"),
    **dict.fromkeys((".csv", ".tsv", ".tab"), "csv"),
    **dict.fromkeys((".txt", ".text"), "text"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".parquet", ".parq", ".pq"), "parquet"),
    ".json": "json",
}
_PACKED = (".gz", ".bz2", ".zst")


def kind_of(name: str) -> str | None:
    suffixes = [suffix for suffix in PurePosixPath(name.lower()).suffixes if suffix not in _PACKED]
    return KINDS.get(suffixes[-1]) if suffixes else None


def read_records(
    chunks: Iterable[bytes], kind: str, encoding: str, text_names: Collection[str]
) -> Iterator[Record]:
    """The rows of one file. A CSV file's header is the line that has one of `text_names`."""
    stream = io.TextIOWrapper(
        io.BufferedReader(_Chunks(chunks), 1 << 16), encoding, "surrogateescape", newline=""
    )
    try:
        if kind == "csv":
            yield from delimited_records(stream, text_names)
        elif kind in ("json", "jsonl"):
            yield from json_records(stream)
        else:
            yield _document(stream.read(), kind)
    except UnicodeError as error:  # UTF-16 and its kin cannot skip a bad byte.
        yield Record(
            None, problem="bad_encoding", detail=f"the rest of the file is not {encoding}: {error}"
        )


def _document(text: str, kind: str) -> Record:
    if problem := undecodable(text, None):
        return problem
    if kind == "text":
        return Record(None, {"text": text})
    return Record(None, {"text": text, "title": page_title(text)})


class _Chunks(io.RawIOBase):
    def __init__(self, chunks: Iterable[bytes]) -> None:
        self._chunks, self._rest = filter(None, chunks), memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        self._rest = self._rest or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(self._rest))
        buffer[:size], self._rest = self._rest[:size], self._rest[size:]
        return size
