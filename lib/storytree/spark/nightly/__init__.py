"""The nightly job: plans what is new, analyses only that, and records the run."""

from storytree.spark.nightly.run import refresh, run

__all__ = ["refresh", "run"]
