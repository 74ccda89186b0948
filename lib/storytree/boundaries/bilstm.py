"""The Summary Articles paper's detector, on a CPU or on the task's GPU."""

from itertools import pairwise
from typing import Any

import numpy as np

from storytree.boundaries import Boundaries
from storytree.boundaries.passages import Passages, passages_of
from storytree.errors import require
from storytree.gpu import required_device
from storytree.model import Model
from storytree.numeric.arrays import Floats, Ints
from storytree.signals import Signals


class BiLstmDetector:
    def __init__(self, model: Model, on_gpu: bool) -> None:
        require("torch", "torch")
        from storytree.boundaries.bilstm_network import BiLstmNetwork
        from storytree.boundaries.torch_runner import TorchRunner

        self.model, self._on_gpu = model, on_gpu
        self._runner = TorchRunner(BiLstmNetwork(model.card["width"]), model)

    def detect(self, signals: Signals) -> Boundaries:
        passages = passages_of(signals, self.model.embedder)
        offsets, firsts = np.unique(passages.offsets), signals.batch.offsets[:-1]
        starts = np.zeros(len(signals.batch.starts), np.float32)
        if len(offsets) > 1:
            # The network says where a story ends: the next one starts after it.
            starts[passages.sentences[1:]] = self._ends(passages, offsets)[:-1]
        starts[firsts] = 0
        if_roundup = starts.copy()
        if_roundup[firsts] = 1
        return Boundaries(if_roundup, starts)

    def _ends(self, passages: Passages, offsets: Ints) -> Floats:
        device = required_device() if self._on_gpu else "cpu"
        # A GPU takes the whole batch. On a CPU, no neighbour may change an article's last digits.
        calls = [offsets] if self._on_gpu else map(np.array, pairwise(offsets))
        with self._runner.on(device) as network:
            logits = [network(*network_inputs(passages, part, device)) for part in calls]
            return np.concatenate([part.softmax(1)[:, 1].cpu().numpy() for part in logits])


def network_inputs(passages: Passages, offsets: Ints, device: str) -> tuple[Any, Ints, Ints]:
    """The network's arguments for consecutive articles. Each distinct word is sent once."""
    import torch

    word_offsets = passages.word_offsets[offsets[0] : offsets[-1] + 1]
    rows, index = np.unique(passages.rows[word_offsets[0] : word_offsets[-1]], return_inverse=True)
    words = torch.from_numpy(passages.table[rows]).to(device)[torch.from_numpy(index).to(device)]
    return words, word_offsets - word_offsets[0], offsets - offsets[0]
