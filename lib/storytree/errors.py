"""The two kinds of failure: one that stops a command, and one that rejects an article."""

from importlib import import_module
from types import ModuleType


class StorytreeError(Exception):
    """Something the user can mend. The message names the value, the cause and the fix."""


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
