"""`prefetch(table, row)` starts to load a row that a compiled loop needs soon.

Rare words' vectors are never in the processor's cache, and waiting for each doubles a loop's time.
"""

from collections.abc import Callable
from typing import Any, cast

from storytree.numeric import jit


def _prefetcher() -> Callable[[Any, int], None]:
    if jit.interpreted:
        return lambda table, row: None
    import numba
    from llvmlite import ir
    from numba.core.cgutils import voidptr_t as pointer

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        word = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, word, word, word])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
        builder.call(hint, [builder.inttoptr(arguments[0], pointer), word(0), word(3), word(1)])

    fetch = numba.extending.intrinsic(lambda context, address: (numba.void(address), emit))

    def prefetch(table: Any, row: int) -> None:
        start = numba.int64(table.ctypes.data) + row * table.strides[0]
        for address in range(start, start + table.strides[0], 64):
            fetch(address)

    return cast(Callable[[Any, int], None], numba.njit(forceinline=True)(prefetch))


prefetch = _prefetcher()
