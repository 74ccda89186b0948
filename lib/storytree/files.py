"""Finds and fingerprints the model and vector files that settings name."""

import hashlib
import os
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain
from pathlib import Path

from storytree.errors import StorytreeError

_SMALL_BYTES = 100 << 20
# On an executor: where Spark put its copy of each path that the settings name.
local_copies: dict[str, str] = {}


def locate(path: str, must_exist: bool = True) -> Path:
    found = Path(local_copies.get(path, path)).expanduser()
    if must_exist and not found.exists():
        raise StorytreeError(f"The settings name {path}, which does not exist. Check the path.")
    return found


def digest_of(path: Path) -> str:
    """A hash of a file's content, or of all files in a folder."""
    files = sorted(file for file in path.rglob("*") if file.is_file()) if path.is_dir() else [path]
    digests = (_file_digest(file, file.stat().st_mtime_ns) for file in files)
    return hashlib.sha256("".join(digests).encode()).hexdigest()


@lru_cache(maxsize=256)
def _file_digest(file: Path, modified: int) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def cache_folder() -> Path:
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "storytree")
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def are_small(paths: Iterable[str]) -> bool:
    """Whether these are all on this machine's disk, and hold a few seconds' work."""
    size = 0
    for path in map(Path, paths):
        if not os.path.exists(path):  # noqa: PTH110 (it never raises)
            return False
        for file in chain([path], path.rglob("*")):
            size += 4096 + (file.stat().st_size if file.is_file() else 0)
            if size > _SMALL_BYTES:
                return False
    return True
