"""How alike in meaning each sentence is to its neighbours."""

import numpy as np

from storytree.numeric.arrays import Floats, Ints, add_row, dot
from storytree.numeric.jit import compiled, vectorised

REACH = 6  # Neighbours on each side.
_BLOCKS = (2, 4, 8, 24)
# For each distance: the cosine back and ahead, then both centred. Three for each block. The mean.
SEMANTIC = 4 * REACH + 3 * len(_BLOCKS) + 1


@compiled
def semantic_measures(vectors: Floats, offsets: Ints) -> Floats:
    """Cosines with neighbours, plain and centred on the article, and between blocks."""
    rows = np.zeros((len(vectors), SEMANTIC), np.float32)
    for article in range(len(offsets) - 1):
        first, n = offsets[article], offsets[article + 1] - offsets[article]
        sums = np.zeros((n + 1, vectors.shape[1]), np.float32)
        for i in range(n):
            add_row(sums, i + 1, sums, i, 1.0)
            add_row(sums, i + 1, vectors, first + i, 1.0)
        centre = dot(sums, n, sums, n) / n**2
        to_centre, radius = np.empty(n), np.empty(n)
        for i in range(n):
            s = first + i
            to_centre[i] = rows[s, SEMANTIC - 1] = dot(vectors, s, sums, n) / n
            radius[i] = np.sqrt(max(dot(vectors, s, vectors, s) - 2 * to_centre[i] + centre, 0.01))
            for back in range(1, min(i, REACH) + 1):
                j, column = i - back, 4 * (back - 1)
                plain = dot(vectors, s, vectors, s - back)
                centred = (plain - to_centre[i] - to_centre[j] + centre) / (radius[i] * radius[j])
                rows[s, column] = rows[s - back, column + 1] = plain
                rows[s, column + 2] = rows[s - back, column + 3] = centred
            for block, size in enumerate(_BLOCKS):
                column = 4 * REACH + 3 * block
                cosines = _block_cosines(sums, max(i - size, 0), i, min(i + size + 1, n))
                rows[s, column], rows[s, column + 1], rows[s, column + 2] = cosines
    return rows


@vectorised
def _block_cosines(sums: Floats, a: int, i: int, b: int) -> tuple[float, float, float]:
    """Cosines of the block before `i` with the block from `i`, and of sentence `i` with each."""
    ll = rr = ss = lr = ls = rs = np.float32(0)
    for d in range(sums.shape[1]):
        left, own, right = (
            sums[i, d] - sums[a, d],
            sums[i + 1, d] - sums[i, d],
            sums[b, d] - sums[i + 1, d],
        )
        ll += left * left
        rr += right * right
        ss += own * own
        lr += left * right
        ls += left * own
        rs += right * own
    across = (lr + ls) / np.sqrt(ll * np.abs(rr + 2 * rs + ss) + 1e-4)
    return across, ls / np.sqrt(ll + 1e-4), rs / np.sqrt(rr + 1e-4)
