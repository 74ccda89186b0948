"""The default detector. It runs through ONNX on a CPU, and through torch on a GPU."""

from itertools import pairwise

import numpy as np

from storytree.boundaries import Boundaries
from storytree.boundaries.features import Features, boundary_features, network_inputs
from storytree.errors import require
from storytree.gpu import required_device
from storytree.model import Model
from storytree.network import SLICE_ROWS
from storytree.numeric.arrays import Floats, Ints, logistic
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
            self._network = model.network()

    def detect(self, signals: Signals) -> Boundaries:
        features, offsets = boundary_features(signals), signals.batch.offsets
        if self._on_gpu:
            inputs = network_inputs(features, np.diff(offsets))
            logits = self._runner.run(inputs, required_device())
        else:
            logits = self._on_cpu(features, offsets)
        if_roundup, regardless = logistic(logits.T)
        regardless[offsets[:-1]] = 0
        return Boundaries(if_roundup, regardless)

    def _on_cpu(self, features: Features, offsets: Ints) -> Floats:
        # Slices of whole articles.
        cuts = np.flatnonzero(np.diff(offsets[:-1] // SLICE_ROWS)) + 1
        logits, sizes = [], np.diff(offsets)
        for a, b in pairwise([0, *cuts.tolist(), len(sizes)]):
            own = [rows[offsets[a] : offsets[b]] for rows in features]
            count = len(own[0])
            if count == 1:  # Doubled, as in `Network.run_rows`.
                inputs = network_inputs([rows.repeat(2, 0) for rows in own], np.array([1, 1]))
            else:
                inputs = network_inputs(own, sizes[a:b])
            logits.append(self._network.run(*inputs)[:count])
        return np.concatenate(logits)
