"""Progress bars, shown only on a terminal."""

import sys
from collections.abc import Iterable
from typing import TypeVar

from rich.console import Console
from rich.progress import Progress

Item = TypeVar("Item")


def progress_bar() -> Progress:
    return Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty())


def tracked(items: Iterable[Item], description: str) -> Iterable[Item]:
    with progress_bar() as bar:
        yield from bar.track(items, description=description)
