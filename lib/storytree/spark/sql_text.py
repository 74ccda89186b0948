"""Quoting for the few names that must stand in SQL. Values always go as parameters or frames."""

from pyspark.sql import Column
from pyspark.sql import functions as F


def identifier(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


def column(name: str) -> Column:
    """The column with exactly this name, dots and all."""
    return F.col(identifier(name))
