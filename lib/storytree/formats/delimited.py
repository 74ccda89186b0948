"""CSV and TSV as spreadsheets save them. A broken row costs that row alone."""

import csv
import sys
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from functools import partial
from itertools import chain, islice

from storytree.formats.record import Record, broken, undecodable

_DELIMITERS = ",;\t|"
_HEADER_LINES = 30


def delimited_records(lines: Iterator[str], text_names: Collection[str]) -> Iterator[Record]:
    csv.field_size_limit(sys.maxsize)
    head = list(islice(lines, _HEADER_LINES))
    if not "".join(head).strip("\ufeff \r\n"):
        return
    head[0] = head[0].removeprefix("\ufeff")
    at, delimiter, names = _header(head, text_names)
    if problem := undecodable(head[at], at + 1) or undecodable(head[0][:2], 1):
        yield problem
        return
    source = _Lines(chain(head[at + 1 :], lines), at + 2)
    is_spaced = head[at].count(f"{delimiter} ") >= len(names) - 1 > 0  # As people type it.
    read = partial(csv.reader, delimiter=delimiter, strict=True, skipinitialspace=is_spaced)
    reader = read(source)
    while True:
        source.start_row()
        try:
            cells, cause = next(reader), "its number of cells is not the header's"
        except StopIteration:
            return
        except csv.Error:
            reader = read(source)  # An unclosed quote may have read to the end.
            cells, cause = [], "a quote is not closed, or not doubled inside a cell"
            # Programs that write TSV often quote nothing, so a cell may open with a quotation.
            if delimiter == "\t" and source.row[0].count('"') % 2 == 0:
                cells = source.keep_first().rstrip("\r\n").split("\t")
        else:
            if not any(map(str.strip, cells)):
                continue
        if len(cells) < len(names) or any(cells[len(names) :]):
            yield broken(source.number, cause, source.row[0] if cells else source.keep_first())
        elif cells != names:  # Files that were joined repeat their header.
            fields = {name: cell for name, cell in zip(names, cells, strict=False) if name}
            yield undecodable("".join(cells), source.number) or Record(source.number, fields)


def _header(head: list[str], text_names: Collection[str]) -> tuple[int, str, list[str]]:
    """The first line that names the text and has company, else that names it, else the widest."""

    def fitness(option: tuple[int, str, list[str]]) -> tuple[bool, int, int]:
        at, _, cells = option
        names_text = any(cell.strip().lower() in text_names for cell in cells)
        width = sum(map(bool, cells))
        return names_text, min(width, 2) if names_text else width, -at

    options = (
        (at, mark, next(csv.reader([line], delimiter=mark), []))
        for at, line in enumerate(head)
        for mark in _DELIMITERS
    )
    at, delimiter, cells = max(options, key=fitness)
    names: list[str] = []
    for name in map(str.strip, cells):
        while name and name in names:  # A repeated name stays visible, and so ambiguous.
            name += " "
        names.append(name)
    while names and not names[-1]:
        names.pop()
    return at, delimiter, names


class _Lines:
    """Lines for the csv module, which can take back those that a broken row swallowed."""

    def __init__(self, lines: Iterable[str], number: int) -> None:
        self._lines, self._returned = iter(lines), deque[str]()
        self.row: list[str] = []
        self.number = number

    def __iter__(self) -> Iterator[str]:
        """Ends with the lines that there are now. Those taken back later need a new iterator."""
        returned, keep = self._returned, self.row.append
        while True:
            line = returned.popleft() if returned else next(self._lines, None)
            if line is None:
                return
            keep(line)
            yield line

    def start_row(self) -> None:
        self.number += len(self.row)
        self.row.clear()

    def keep_first(self) -> str:
        self._returned.extendleft(reversed(self.row[1:]))
        del self.row[1:]
        return self.row[0]
