"""Array types and the compiled helpers that every step shares."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]
Hashes = NDArray[np.uint64]

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function, **options: Any) -> Function:
    """Compile with numba on first use, and keep the machine code where a folder is writable."""
    options |= {"nogil": True, "error_model": "numpy"}
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:
        return cast(Function, numba.njit(**options)(function))


def vectorised(function: Function) -> Function:
    """Like `compiled`, but sums may be reordered for SIMD. The order depends only on lengths."""
    return compiled(function, fastmath={"reassoc", "contract", "nsz"}, forceinline=True)


@vectorised
def dot(left: Floats, i: int, right: Floats, j: int) -> np.float32:
    """Row `i` of `left` times row `j` of `right`."""
    total = np.float32(0)
    for d in range(left.shape[1]):
        total += left[i, d] * right[j, d]
    return total


@vectorised
def add_row(target: Floats, i: int, source: Floats, j: int, weight: float) -> None:
    factor = np.float32(weight)
    for d in range(target.shape[1]):
        target[i, d] += factor * source[j, d]


@intrinsic  # type: ignore[untyped-decorator]
def _prefetch(context: Any, address: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        word, pointer = ir.IntType(32), cgutils.voidptr_t
        kind = ir.FunctionType(ir.VoidType(), [pointer, word, word, word])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
        builder.call(hint, [builder.inttoptr(arguments[0], pointer), word(0), word(3), word(1)])

    return numba.void(address), emit


@vectorised
def prefetch(table: Floats, row: int) -> None:
    """Start loading a row that is needed soon. Rare words' vectors are never in the cache."""
    start = np.int64(table.ctypes.data) + row * table.strides[0]
    for address in range(start, start + table.strides[0], 64):
        _prefetch(address)


@vectorised
def normalise(rows: Floats) -> Floats:
    """Scale each row to unit length, in place. Zero rows stay zero."""
    for i in range(len(rows)):
        scale = np.float32(1 / max(np.sqrt(dot(rows, i, rows, i)), 1e-12))
        for d in range(rows.shape[1]):
            rows[i, d] *= scale
    return rows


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
