"""Find the stories in news articles and summarise each one."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from storytree import spark
    from storytree.api import analyze, summarize
    from storytree.errors import StorytreeError
    from storytree.pictures.drawing import draw
    from storytree.settings import Settings

__version__ = "0.1.0"
__all__ = ["Settings", "StorytreeError", "analyze", "draw", "spark", "summarize"]

_HOMES = {
    "analyze": "api",
    "summarize": "api",
    "draw": "pictures.drawing",
    "Settings": "settings",
    "StorytreeError": "errors",
}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `storytree --help` loads neither numba nor pyspark.
    from importlib import import_module

    if name == "spark":
        return import_module("storytree.spark")
    if name in _HOMES:
        return getattr(import_module(f"storytree.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'storytree' has no attribute {name!r}")
