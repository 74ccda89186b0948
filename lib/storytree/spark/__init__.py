"""The only code that imports pyspark or delta."""

from storytree.spark.api import analyze, register

__all__ = ["analyze", "register"]
