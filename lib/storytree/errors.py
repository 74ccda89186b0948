"""Failures that stop a command, and the one that only rejects an article."""

from collections.abc import Collection, Iterable
from importlib import import_module
from types import ModuleType


class StorytreeError(Exception):
    """Something the user can mend. The message names the value, the cause and the fix."""

    exit_code = 2


class TooManyRejectsError(StorytreeError):
    exit_code = 3


class TablesBusyError(StorytreeError):
    exit_code = 75  # EX_TEMPFAIL: trying again later is the fix.


class UnusableArticleError(Exception):
    """One article cannot be analysed; the others go on."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


def require(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say which extra brings it."""
    try:
        return import_module(module)
    except ImportError as error:
        raise StorytreeError(
            f"This needs the package {module}, which is not installed. "
            f"In storytree's folder, run: pip install '.[{extra}]'"
        ) from error


def check_methods(given: Iterable[str], known: Collection[str]) -> None:
    if unknown := [method for method in given if method not in known]:
        raise StorytreeError(f"There is no method {unknown[0]!r}. Choose from {', '.join(known)}.")
