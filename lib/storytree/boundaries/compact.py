"""The default detector. It runs through ONNX on a CPU, and through torch on a GPU."""

from itertools import pairwise

import numpy as np

from storytree.arrays import Floats, Ints, logistic
from storytree.boundaries import Boundaries
from storytree.boundaries.features import boundary_features
from storytree.errors import require
from storytree.gpu import required_device
from storytree.model import Model
from storytree.signals import Signals


class CompactDetector:
    def __init__(self, model: Model, on_gpu: bool) -> None:
        self.model, self._on_gpu = model, on_gpu
        if on_gpu:
            require("torch", "torch")
            from storytree.boundaries.compact_network import CompactNetwork
            from storytree.boundaries.torch_runner import TorchRunner

            self._runner = TorchRunner(CompactNetwork(), model)
        else:
            self._session = model.network()

    def detect(self, signals: Signals) -> Boundaries:
        rows, offsets = boundary_features(signals), signals.batch.offsets
        if self._on_gpu:
            logits = self._runner.run_articles(rows, offsets, required_device())
        else:
            logits = self._on_cpu(rows, offsets)
        if_roundup, regardless = logistic(logits.T)
        regardless[offsets[:-1]] = 0
        return Boundaries(if_roundup, regardless)

    def _on_cpu(self, rows: Floats, offsets: Ints) -> Floats:
        # One call for each article: no padding, and no neighbour can change the last digits.
        run, spans = self._session.run, pairwise(offsets.tolist())
        return np.concatenate([run(None, {"rows": rows[None, a:b]})[0][0] for a, b in spans])
