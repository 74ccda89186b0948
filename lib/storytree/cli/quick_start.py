"""Spares a process that analyses one article the start-up that only pays over many."""

import atexit
import gc
import sys
from argparse import Namespace
from typing import TYPE_CHECKING

from storytree.numeric import jit

if TYPE_CHECKING:
    from storytree.settings import Settings

_INTERPRETED_CHARS = 30_000  # Python gets through so many in the time that numba takes to load.


class _Unneeded:
    """pyarrow and numba import these only to see if they are there, which doubles the time."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name in ("pandas", "scipy"):
            raise ModuleNotFoundError(name)


def pause_collector(args: Namespace) -> None:
    """Importing makes many objects and no garbage."""
    if args.is_whole_process:
        gc.disable()
        atexit.register(gc.freeze)


def skip_imports(args: Namespace, settings: "Settings") -> None:
    if args.is_whole_process and settings.is_self_contained:
        sys.meta_path.insert(0, _Unneeded())


def skip_compiler(args: Namespace, settings: "Settings", text: str) -> None:
    """Not for a command that prints figures: without SIMD, sums differ in their last digit."""
    is_quick = len(text) <= _INTERPRETED_CHARS and settings.summary.method == "coverage"
    if args.is_whole_process and settings.is_self_contained and is_quick:
        import numpy as np

        np.seterr(all="ignore")  # Hashes overflow on purpose.
        jit.interpreted = True
