"""Exact k-center: a binary search on the radius, with branch and bound for each cover."""

import numpy as np

from storytree.arrays import Bools, Floats, Ints, compiled
from storytree.errors import UnusableArticleError
from storytree.summaries.base import Ranking, Stories
from storytree.summaries.salient import CHOSEN, reserve_priorities
from storytree.trees.merge import distance
from storytree.trees.salience import IRRELEVANT, LEAF

MAX_POINTS = 1000
MAX_STEPS = 2_000_000_000  # Counted, not timed, so that every machine rejects the same articles.


class KCenter:
    avoids_clutter = True

    def __init__(self, trimmed: bool) -> None:
        self._last_role = LEAF if trimmed else IRRELEVANT

    def own_counts(self, stories: Stories) -> Ints:
        return stories.paper_counts()

    def rank(self, stories: Stories, counts: Ints) -> Ranking:
        forest = stories.forest
        priorities = reserve_priorities(forest)
        for (first, stop), k in zip(stories.spans.tolist(), counts.tolist(), strict=True):
            points = first + np.flatnonzero(forest.roles[first:stop] <= self._last_role)
            centres = points[k_center(forest.vectors[points], k)]
            priorities[centres] = CHOSEN + forest.centrality[centres]
        return Ranking(forest.centrality, priorities)


def k_center(vectors: Floats, k: int) -> Ints:
    """The k rows whose farthest row is nearest. Of equally good sets, the earliest."""
    if k >= len(vectors):
        return np.arange(len(vectors))
    if len(vectors) <= MAX_POINTS:
        distances = _distances(vectors)
        steps = np.zeros(1, np.int64)
        centres = _solve(distances, np.unique(distances), k, steps)
        if steps[0] <= MAX_STEPS:
            return centres
    raise UnusableArticleError("too_long_for_method")


@compiled
def _distances(vectors: Floats) -> Floats:
    distances = np.zeros((len(vectors), len(vectors)))
    for i in range(len(vectors)):
        for j in range(i):
            distances[i, j] = distances[j, i] = distance(vectors, i, j)
    return distances


@compiled
def _solve(distances: Floats, radii: Floats, k: int, steps: Ints) -> Ints:
    n = len(distances)
    uncovered = np.ones(n, np.bool_)
    low, high = 0, len(radii) - 1
    while low < high:
        middle = (low + high) // 2
        if _can_cover(distances <= radii[middle], uncovered, 0, k, steps):
            high = middle
        else:
            low = middle + 1

    near = distances <= radii[low]
    centres = np.zeros(k, np.int64)
    count = 0
    for centre in range(n):
        rest = uncovered & ~near[centre]
        if count < k and _can_cover(near, rest, centre + 1, k - count - 1, steps):
            centres[count], uncovered = centre, rest
            count += 1
    return centres


@compiled
def _can_cover(near: Bools, uncovered: Bools, lowest: int, k: int, steps: Ints) -> bool:
    """Whether k centres, numbered `lowest` or above, can be near every uncovered point."""
    n = len(near)
    left = np.empty((k + 1, n), np.bool_)
    allowed = np.empty((k + 1, n), np.bool_)
    target = np.empty(k + 1, np.int64)
    for point in range(n):
        left[0, point], allowed[0, point] = uncovered[point], point >= lowest
    depth, entering = 0, True
    while depth >= 0 and steps[0] <= MAX_STEPS:
        if entering:
            target[depth], needed = _hardest_point(near, left[depth], allowed[depth], steps)
            if needed == 0:
                return True
            if needed > k - depth:
                depth, entering = depth - 1, False
                continue
        # Some centre must be near the target. One that has been tried is barred from later tries.
        centre = 0
        while centre < n and not (allowed[depth, centre] and near[target[depth], centre]):
            centre += 1
        if centre == n:
            depth, entering = depth - 1, False
            continue
        allowed[depth, centre] = False
        for point in range(n):
            left[depth + 1, point] = left[depth, point] and not near[centre, point]
            allowed[depth + 1, point] = allowed[depth, point]
        depth, entering = depth + 1, True
    return False


@compiled
def _hardest_point(near: Bools, left: Bools, allowed: Bools, steps: Ints) -> tuple[int, int]:
    """The uncovered point with the fewest possible centres, and a lower bound on centres needed.

    The bound counts points of which no two can share a centre.
    """
    n = len(near)
    claimed = np.zeros(n, np.bool_)
    hardest, fewest, needed = 0, n + 1, 0
    for point in range(n):
        if not left[point]:
            continue
        options = shared = 0
        for centre in range(n):
            possible = near[point, centre] & allowed[centre]
            options += possible
            shared += possible & claimed[centre]
        steps[0] += n + 16
        if options == 0:
            return point, n + 1
        if options < fewest:
            hardest, fewest = point, options
        if shared == 0:
            needed += 1
            for centre in range(n):
                claimed[centre] |= near[point, centre]
    return hardest, needed
