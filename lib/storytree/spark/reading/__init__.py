"""Users' files and tables become rows of articles. No row is dropped without a reason."""

from storytree.spark.reading.articles import read_articles
from storytree.spark.reading.inputs import open_inputs

__all__ = ["open_inputs", "read_articles"]
