"""What the page is made from, and the limits that keep it small."""

from collections import Counter
from typing import Any, NamedTuple

COHERENCE_BINS = 20
MAX_RUNS = 30
MAX_SENTENCES, MAX_CHARS = 250, 50_000  # Of one article.
MAX_BYTES = 20_000_000  # Of all articles together.


class Run(NamedTuple):
    """The counts are None for a run that did not finish."""

    run_id: str
    started: str
    outcome: str
    read: int | None
    new: int | None
    changed: int | None
    unchanged: int | None
    duplicate: int | None
    rejected: int | None


class Corpus(NamedTuple):
    languages: Counter[str | None]
    roundups: Counter[bool | None]  # None counts the articles that were not judged.
    coherence: list[int]
    rejects: Counter[str]
    runs: list[Run]  # The latest first.


class Selection(NamedTuple):
    where: str | None
    matches: int
    rows: list[dict[str, Any]]  # Result rows, cut to the limits above.
