"""Weighs every way of cutting an article, so that a start is judged beside its rivals."""

import numpy as np

from storytree.boundaries.semantic import REACH
from storytree.numeric.arrays import Floats, Ints
from storytree.numeric.jit import compiled

SPAN = 14  # Sentences that are compared with each other, and the longest part that is weighed.
_PRICES = (0.3, 0.55, 0.9)  # Of a cut: each gives the network a view of its own.
_SHARPNESS = 6.0
VIEWS = len(_PRICES)


@compiled
def cut_evidence(semantic: Floats, lexical: Floats, offsets: Ints) -> Floats:
    rows = np.empty((len(semantic), VIEWS), np.float32)
    for article in range(len(offsets) - 1):
        first, n = offsets[article], offsets[article + 1] - offsets[article]
        likeness = np.zeros((n, SPAN))
        for i in range(n):
            for back in range(min(i, REACH)):
                plain, centred = semantic[first + i, 4 * back], semantic[first + i, 4 * back + 2]
                likeness[i, back] = (plain + centred) / 2 + 2 * lexical[first + i, 2 * back] ** 2
        chances = cut_chances(likeness)
        for i in range(n):
            for view in range(VIEWS):
                rows[first + i, view] = np.sqrt(chances[i, view])
    return rows


@compiled
def cut_chances(likeness: Floats) -> Floats:
    """For each sentence and price, the share of all segmentations' weight that cuts before it.

    `likeness[i, k]` compares sentence `i` with the one `k + 1` before. A part weighs more the
    more alike its sentences are.
    """
    n = len(likeness)
    weights, inside = np.zeros((n + 1, SPAN + 1)), np.zeros(SPAN + 1)
    for stop in range(1, n + 1):  # weights[stop, size] is of the part that ends before `stop`.
        longest, added = min(stop, SPAN), 0.0
        previous = inside[1]
        for size in range(2, longest + 1):
            added += likeness[stop - 1, size - 2]
            previous, inside[size] = inside[size], previous + added
        for size in range(1, longest + 1):
            weights[stop, size] = np.exp(min(_SHARPNESS * 2 * inside[size] / (size + 2), 30))
    chances, ahead = np.zeros((n, VIEWS)), np.empty((n + 1, SPAN + 1))
    for view, price in enumerate(_PRICES):
        toll = np.exp(-_SHARPNESS * price)
        # Forward and backward sums, as ratios to their neighbours so that none overflows.
        shrink = np.ones(n + 1)
        for stop in range(1, n + 1):
            total, fall = 0.0, toll
            for size in range(1, min(stop, SPAN) + 1):
                ahead[stop, size] = weights[stop, size] * fall
                total += ahead[stop, size]
                fall *= shrink[stop - size]
            shrink[stop] = 1 / total
        cut = np.zeros(n + 1)
        cut[n] = 1
        for stop in range(n, 0, -1):
            share = cut[stop] * shrink[stop]
            for size in range(1, min(stop, SPAN) + 1):
                cut[stop - size] += share * ahead[stop, size]
            chances[stop - 1, view] = cut[stop - 1]
    return chances
