"""What training showed about each stem: how common it is, and how often summaries keep it."""

import numpy as np

from storytree.numeric.arrays import Floats

MIN_ARTICLES = 3


def prior_columns(tallies: Floats) -> Floats:
    """Network inputs from rows of (articles with the stem, summaries with it, expected ones)."""
    articles, hits, expected = (tallies * (tallies[:, :1] >= MIN_ARTICLES)).T
    columns = [
        np.log1p(articles),
        np.log((hits + 0.6) / (articles + 6) * 10),
        np.log((hits + 2) / (expected + 2)),
    ]
    return np.stack(columns, 1, dtype=np.float32)
