"""The arguments that say how to read an input, and the reading of a single text."""

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import fields
from pathlib import Path
from typing import Any

from storytree.columns import USUAL_NAMES
from storytree.errors import StorytreeError
from storytree.formats import kind_of
from storytree.formats.record import ENCODING_ADVICE, undecodable
from storytree.options import FORMATS, InputOptions
from storytree.text.html import page_title


def add_encoding(parser: Any) -> None:
    parser.add_argument("--encoding", default="utf-8", help="of text files (default: utf-8)")


def add_reading(parser: ArgumentParser) -> Any:
    group = parser.add_argument_group("reading")
    group.add_argument("--format", choices=FORMATS, help="default: from each file's name")
    add_encoding(group)
    for role in ("id", "text", "title", "language"):
        group.add_argument(
            f"--{role}-column", metavar="C", help="default: the column with a usual name"
        )
    return group


def reading_of(args: Namespace) -> InputOptions:
    given = {own.name: getattr(args, own.name) for own in fields(InputOptions) if own.name in args}
    keep = {}
    for item in filter(str.strip, ",".join(given.pop("keep", [])).split(",")):
        name, _, source = map(str.strip, item.partition("="))
        role = name.lower()
        if source or role not in USUAL_NAMES or given.get(f"{role}_column"):  # Else stored anyway.
            keep[name] = source or name
    return InputOptions(**given, keep=keep)


def read_text(path: str, encoding: str) -> str:
    """A file's text, or standard input's for "-"."""
    InputOptions(encoding=encoding)
    try:
        data = sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes()
        text = data.decode(encoding).removeprefix("\ufeff")
    except OSError as error:
        raise StorytreeError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except UnicodeError as error:
        raise StorytreeError(
            f"{path} is not {encoding} text ({error}): {ENCODING_ADVICE}."
        ) from error
    if problem := undecodable(text, None):
        raise StorytreeError(f"In {path}, {problem.detail}.")
    return text


def read_article(args: Namespace) -> tuple[str, str | None]:
    """The text and the title of the one article in `args.file`."""
    kind = kind_of(args.file)
    if kind not in (None, "text", "html"):
        raise StorytreeError(
            f"{args.file} is a table of articles, not one text. Use `storytree run`."
        )
    text = read_text(args.file, args.encoding)
    return text, args.title or (page_title(text) if kind == "html" else None)
