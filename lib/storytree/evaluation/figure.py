"""One measured figure, as the `evaluations` table stores it."""

from typing import NamedTuple


class Figure(NamedTuple):
    setup: str
    method: str
    metric: str
    value: float
    articles: int
    low: float | None = None  # A 95% interval, where there is one.
    high: float | None = None
