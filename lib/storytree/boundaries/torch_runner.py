"""Runs a detector's torch network on the task's device, with inputs batched by length."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from storytree.arrays import Floats, Ints
from storytree.model import Model

_BATCH_STEPS = 65_536  # Padded rows in one call.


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

    def run_articles(self, rows: Floats, offsets: Ints, device: str) -> Floats:
        with self.on(device) as network:
            flat = torch.from_numpy(rows).to(device)
            return over_steps(network, flat, offsets).cpu().numpy()


def over_steps(function: Callable[[Tensor, Tensor], Tensor], flat: Tensor, offsets: Ints) -> Tensor:
    """Apply a function of padded sequences and their mask, for one result row an input row."""
    results, places = [], []
    for _, index, mask in padded_batches(offsets, flat.device):
        results.append(function(flat[index], mask)[mask])
        places.append(index[mask])
    return torch.cat(results)[torch.cat(places).argsort()]


def padded_batches(offsets: Ints, device: Any) -> Iterator[tuple[Tensor, Tensor, Tensor]]:
    """Groups of sequences of like length: which they are, their rows' numbers, and a mask."""
    lengths = np.diff(offsets)
    order, done = np.argsort(-lengths, kind="stable"), 0
    while done < len(order):
        longest = int(lengths[order[done]])
        group = order[done : done + max(1, _BATCH_STEPS // longest)]
        group = group[lengths[group] * 2 >= longest]
        done += len(group)
        steps = np.arange(longest)
        mask = steps < lengths[group, None]
        index = (offsets[group, None] + steps) * mask
        yield tuple(torch.from_numpy(part).to(device) for part in (group, index, mask))  # type: ignore[misc]
