"""Compares predicted story starts with known ones. Starts are positions of sentences."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from storytree.numeric.arrays import Ints


class Segmentation(NamedTuple):
    sentences: int
    known: Ints
    predicted: Ints


def segmentation_scores(articles: Sequence[Segmentation]) -> dict[str, float]:
    """In percent. The first story's start is left out of F1: every text has one."""
    hits = sum(len(set(a.known[1:]) & set(a.predicted[1:])) for a in articles)
    predicted = sum(len(a.predicted[1:]) for a in articles)
    known = sum(len(a.known[1:]) for a in articles)
    pk, window_diff = np.mean([window_errors(article) for article in articles], 0)
    shares = {
        "precision": hits / max(predicted, 1),
        "recall": hits / max(known, 1),
        "f1": 2 * hits / max(predicted + known, 1),
        "pk": pk,
        "windowdiff": window_diff,
    }
    return {name: 100 * float(share) for name, share in shares.items()}


def window_errors(article: Segmentation) -> tuple[float, float]:
    """Pk and WindowDiff, with a window of half the mean known segment."""
    width = min(max(1, round(article.sentences / len(article.known) / 2)), article.sentences - 1)
    if width == 0:
        return 0, 0
    positions = np.arange(article.sentences)
    known, predicted = (
        np.searchsorted(starts[1:], positions[width:], "right")
        - np.searchsorted(starts[1:], positions[:-width], "right")
        for starts in (article.known, article.predicted)
    )
    return float(np.mean((known > 0) != (predicted > 0))), float(np.mean(known != predicted))
