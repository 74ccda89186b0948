"""The merge tree of a point set: single linkage under cosine distance, in linear memory."""

import numpy as np

from storytree.numeric.arrays import Floats, Ints, ascending, dot
from storytree.numeric.jit import compiled


@compiled
def distance(vectors: Floats, i: int, j: int) -> float:
    return max(0.0, 1.0 - float(dot(vectors, i, vectors, j)))


@compiled
def merge_tree(vectors: Floats, leaves: Ints) -> tuple[Ints, Floats]:
    """The merges in order: the two closest leaves of the components that meet, and their distance.

    Leaves are named by their position in `leaves`. Ties go to the lower positions.
    """
    n = len(leaves)
    # Prim's algorithm. An edge is coded as low * n + high, which also orders ties.
    waiting = np.arange(1, n)
    best = np.full(n, np.inf)
    best_edge = np.zeros(n, np.int64)
    newest = 0
    for remaining in range(n - 1, 0, -1):
        pick = 0
        for slot in range(remaining):
            leaf = waiting[slot]
            gap = distance(vectors, leaves[newest], leaves[leaf])
            edge = min(leaf, newest) * n + max(leaf, newest)
            if (gap, edge) < (best[leaf], best_edge[leaf]):
                best[leaf], best_edge[leaf] = gap, edge
            if (best[leaf], best_edge[leaf]) < (best[waiting[pick]], best_edge[waiting[pick]]):
                pick = slot
        newest = waiting[pick]
        waiting[pick] = waiting[remaining - 1]

    by_edge = ascending(best_edge[1:].astype(np.float64))
    distances = np.empty(n - 1)
    for merge in range(n - 1):
        distances[merge] = best[1 + by_edge[merge]]
    links = np.empty((n - 1, 2), np.int64)
    for merge, rank in enumerate(ascending(distances)):
        leaf = 1 + by_edge[rank]
        links[merge, 0], links[merge, 1] = best_edge[leaf] // n, best_edge[leaf] % n
        distances[merge] = best[leaf]
    return links, distances
