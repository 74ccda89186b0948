"""Runs a detector's torch network on the task's device."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import torch
from numpy.typing import NDArray
from torch import nn

from storytree.model import Model
from storytree.numeric.arrays import Floats


class TorchRunner:
    def __init__(self, network: nn.Module, model: Model) -> None:
        network.load_state_dict({name: torch.tensor(w) for name, w in model.weights.items()})
        self._network = network.eval()

    @contextmanager
    def on(self, device: str) -> Iterator[Any]:
        """The network on this device. It moves only if a worker's next task has another GPU."""
        # cuDNN's default, TF32, would keep three digits where the CPU keeps seven.
        with torch.inference_mode(), torch.backends.cudnn.flags(enabled=True, allow_tf32=False):
            yield self._network.to(device)

    def run(self, inputs: Iterable[NDArray[Any]], device: str) -> Floats:
        with self.on(device) as network:
            result: Floats = (
                network(*(torch.from_numpy(a).to(device) for a in inputs)).cpu().numpy()
            )
            return result
