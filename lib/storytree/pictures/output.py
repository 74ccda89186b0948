"""Checks an output file before the work, and writes it after."""

import os
from pathlib import Path

from storytree.errors import StorytreeError


def checked_output(path: str | Path, suffixes: tuple[str, ...]) -> Path:
    file = Path(path).expanduser()
    if file.suffix.lower() not in suffixes:
        problem = f"its suffix is not known. End the name with {' or '.join(suffixes)}"
    elif os.path.isdir(file):  # noqa: PTH112 (unlike pathlib's, it never raises)
        problem = "it is a folder. Name a file"
    elif not os.path.isdir(file.parent):  # noqa: PTH112
        problem = f"there is no folder {file.parent}. Create it, or choose another path"
    elif not os.access(file if os.access(file, os.F_OK) else file.parent, os.W_OK):
        problem = "permission is denied. Choose another path"
    else:
        return file
    raise StorytreeError(f"Cannot write {path}: {problem}.")


def write_output(file: Path, content: bytes) -> None:
    try:
        file.write_bytes(content)
    except OSError as error:
        raise StorytreeError(
            f"Cannot write {file}: {error.strerror}. Choose another path."
        ) from error
