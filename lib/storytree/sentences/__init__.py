"""Texts become sentences with exact offsets."""

from storytree.sentences.batch import Batch
from storytree.sentences.reader import Reader

__all__ = ["Batch", "Reader"]
