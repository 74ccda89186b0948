"""Compiles the loops with numba, unless a process has too little work for that to pay."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

# Set before the loops are imported, this leaves them as Python: slow, but with nothing to load.
interpreted = False


def compiled(function: Function, **options: Any) -> Function:
    """Compile on first use, and keep the machine code where a folder is writable."""
    if interpreted:
        return function
    import numba

    options |= {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:
        return cast(Function, numba.njit(**options)(function))


def inlined(function: Function) -> Function:
    """For a helper so small that calling it would cost more than its work."""
    return compiled(function, forceinline=True)


def vectorised(function: Function) -> Function:
    """Like `inlined`, and sums may be reordered for SIMD. The order depends only on lengths."""
    return compiled(function, fastmath={"reassoc", "contract", "nsz"}, forceinline=True)


def or_numpy(equivalent: Callable[..., Any]) -> Callable[[Function], Function]:
    """Like `vectorised`, for an innermost loop. Interpreted, NumPy's equivalent stands in."""

    def choose(function: Function) -> Function:
        return cast(Function, equivalent) if interpreted else vectorised(function)

    return choose
