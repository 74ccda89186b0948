"""Sentences get the probability that a story starts at them."""

from typing import NamedTuple, Protocol

from storytree.model import Model
from storytree.numeric.arrays import Floats
from storytree.signals import Signals


class Boundaries(NamedTuple):
    """For each sentence, the probability that a story starts there."""

    if_roundup: Floats  # Supposing that the article is a roundup.
    regardless: Floats  # Zero at an article's first sentence.


class Detector(Protocol):
    model: Model

    def detect(self, signals: Signals) -> Boundaries: ...


def load_detector(model: Model, on_gpu: bool = False) -> Detector:
    if model.method == "bilstm":
        from storytree.boundaries.bilstm import BiLstmDetector

        return BiLstmDetector(model, on_gpu)
    from storytree.boundaries.compact import CompactDetector

    return CompactDetector(model, on_gpu)
