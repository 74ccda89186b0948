"""Exact k-center: a binary search on the radius, with branch and bound for each cover."""

import numpy as np
from numpy.typing import NDArray

from storytree.errors import UnusableArticleError
from storytree.numeric.arrays import Floats, Ints
from storytree.numeric.jit import compiled, inlined
from storytree.trees.merge import distance

MAX_POINTS = 1000
MAX_STEPS = 500_000_000  # Counted, not timed, so that every machine rejects the same articles.
Sets = NDArray[np.uint64]  # A set of points is a row of bits.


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
    everything = _within(distances[:1], np.inf)[0]
    low, high = 0, len(radii) - 1
    while low < high:
        middle = (low + high) // 2
        if _can_cover(_within(distances, radii[middle]), everything, everything, k, steps):
            high = middle
        else:
            low = middle + 1
    near, uncovered, later = _within(distances, radii[low]), everything, everything.copy()
    centres, count = np.zeros(k, np.int64), 0
    for centre in range(len(near)):
        if count == k:
            break
        later[centre // 64] &= ~_bit(centre)
        rest = uncovered & ~near[centre]
        if _can_cover(near, rest, later, k - count - 1, steps):
            centres[count], uncovered = centre, rest
            count += 1
    return centres


@compiled
def _within(distances: Floats, radius: float) -> Sets:
    near = np.zeros((len(distances), (distances.shape[1] + 63) // 64), np.uint64)
    for i in range(len(distances)):
        for j in range(distances.shape[1]):
            near[i, j // 64] |= _bit(j) * np.uint64(distances[i, j] <= radius)
    return near


@compiled
def _can_cover(near: Sets, uncovered: Sets, centres: Sets, k: int, steps: Ints) -> bool:
    """Whether k of the centres can be near every uncovered point."""
    left = np.empty((k + 1, len(uncovered)), np.uint64)
    allowed = np.empty_like(left)
    target = np.empty(k + 1, np.int64)
    for word in range(len(uncovered)):
        left[0, word], allowed[0, word] = uncovered[word], centres[word]
    claimed, depth, entering = np.empty(len(uncovered), np.uint64), 0, True
    while depth >= 0 and steps[0] <= MAX_STEPS:
        if entering:
            target[depth], needed = _hardest_point(
                near, left[depth], allowed[depth], claimed, steps
            )
            if needed == 0:
                return True
            if needed > k - depth:
                depth, entering = depth - 1, False
                continue
        # Some centre must be near the target. One that has been tried is barred from later tries.
        centre = -1
        for word in range(len(uncovered) - 1, -1, -1):
            options = allowed[depth, word] & near[target[depth], word]
            centre = 64 * word + _lowest(options) if options else centre
        if centre < 0:
            depth, entering = depth - 1, False
            continue
        allowed[depth, centre // 64] &= ~_bit(centre)
        for word in range(len(uncovered)):
            left[depth + 1, word] = left[depth, word] & ~near[centre, word]
            allowed[depth + 1, word] = allowed[depth, word]
        depth, entering = depth + 1, True
    return False


@compiled
def _hardest_point(
    near: Sets, left: Sets, allowed: Sets, claimed: Sets, steps: Ints
) -> tuple[int, int]:
    """The uncovered point with the fewest possible centres, and a lower bound on centres needed.

    The bound counts points of which no two can share a centre.
    """
    hardest, fewest, needed = 0, len(near) + 1, 0
    claimed[:] = 0
    for block, points in enumerate(left):
        while points:
            point = 64 * block + _lowest(points)
            points &= ~_bit(point)
            options = shared = 0
            for word in range(len(left)):
                possible = near[point, word] & allowed[word]
                options += _size(possible)
                shared += (possible & claimed[word]) != 0
            steps[0] += len(left) + 2
            if options == 0:
                return point, len(near) + 1
            if options < fewest:
                hardest, fewest = point, options
            if shared == 0:
                needed += 1
                for word in range(len(left)):
                    claimed[word] |= near[point, word]
    return hardest, needed


@inlined
def _bit(point: int) -> np.uint64:
    return np.uint64(1) << np.uint64(point % 64)


@inlined
def _size(bits: np.uint64) -> int:
    count = 0
    while bits:  # The compiler turns this loop into one instruction.
        bits &= bits - np.uint64(1)
        count += 1
    return count


@inlined
def _lowest(bits: np.uint64) -> int:
    return _size(~bits & (bits - np.uint64(1)))
