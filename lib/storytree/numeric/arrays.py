"""Array types, row operations and runs of elements."""

from operator import iadd
from typing import Any

import numpy as np
from numpy.typing import NDArray

from storytree.numeric.jit import compiled, or_numpy, vectorised

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]
Hashes = NDArray[np.uint64]


@or_numpy(lambda left, i, right, j: left[i].dot(right[j]))
def dot(left: Floats, i: int, right: Floats, j: int) -> np.float32:
    """Row `i` of `left` times row `j` of `right`."""
    total = np.float32(0)
    for d in range(left.shape[1]):
        total += left[i, d] * right[j, d]
    return total


@or_numpy(lambda target, i, source, j, weight: iadd(target[i], np.float32(weight) * source[j]))
def add_row(target: Floats, i: int, source: Floats, j: int, weight: float) -> None:
    factor = np.float32(weight)
    for d in range(target.shape[1]):
        target[i, d] += factor * source[j, d]


@vectorised
def normalise(rows: Floats) -> Floats:
    """Scale each row to unit length, in place. Zero rows stay zero."""
    for i in range(len(rows)):
        scale = np.float32(1 / max(np.sqrt(dot(rows, i, rows, i)), 1e-12))
        for d in range(rows.shape[1]):
            rows[i, d] *= scale
    return rows


@compiled
def gather(column: NDArray[Any], ids: Ints) -> NDArray[Any]:
    """`column[ids]`, several times as fast as NumPy, which checks and widens each index."""
    values = np.empty(len(ids), column.dtype)
    for at in range(len(ids)):
        values[at] = column[ids[at]]
    return values


@compiled
def ascending(values: Floats) -> Ints:
    """Stable argsort. One shared copy, because numba takes seconds to compile each."""
    return np.argsort(values, kind="mergesort")


def logistic(logits: Floats) -> Floats:
    # In double precision and then rounded, so that an array's length cannot reach the last digit.
    return (0.5 + 0.5 * np.tanh(logits.astype(np.float64, order="C") / 2)).astype(np.float32)


def offsets_of(lengths: Any) -> Ints:
    """Where each of consecutive runs starts, followed by their total length."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def spread(values: NDArray[Any], offsets: Ints) -> NDArray[Any]:
    """Repeat each run's value for every element of the run."""
    return np.repeat(values, np.diff(offsets), axis=0)


def count_in(mask: Bools, offsets: Ints) -> Ints:
    """The offsets of the same runs once only the elements in `mask` are kept."""
    return mask.nonzero()[0].searchsorted(offsets)
