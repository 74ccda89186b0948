"""What the training of every network shares: batching, the optimiser's loop, and export."""

import logging
import warnings
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from storytree.progress import tracked


def length_batches(
    lengths: Sequence[int], size: int, rng: np.random.Generator
) -> Iterator[list[int]]:
    """Endless shuffled batches of rows of about one length, so that little is padding."""
    while True:
        order = np.argsort(np.array(lengths) * rng.uniform(0.9, 1.1, len(lengths)))
        for at in rng.permutation(range(0, len(order), size)):
            yield order[at : at + size].tolist()


def padded(arrays: Sequence[Any], fill: float = 0) -> Tensor:
    tensors = [torch.from_numpy(array) for array in arrays]
    return nn.utils.rnn.pad_sequence(tensors, batch_first=True, padding_value=fill).float()


def optimise(
    network: nn.Module,
    loss: Callable[[], Tensor],
    steps: int,
    rate: float,
    name: str,
    decay: float = 0.02,
) -> None:
    optimiser = torch.optim.AdamW(network.parameters(), rate, weight_decay=decay, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, max(steps, 30), pct_start=0.1)
    network.train()
    for _ in tracked(range(steps), name):
        optimiser.zero_grad()
        loss().backward()
        optimiser.step()
        schedule.step()
    network.eval()


def standardise(network: Any, rows: Any) -> None:
    """Set the network's `mean` and `scale` buffers from a sample of its inputs."""
    rows = rows.astype(np.float64)
    network.mean.copy_(torch.from_numpy(rows.mean(0)))
    network.scale.copy_(torch.from_numpy(1 / (rows.std(0) + 0.05)))


def weights_of(network: nn.Module) -> dict[str, Any]:
    return {name: tensor.cpu().numpy() for name, tensor in network.state_dict().items()}


def export(network: nn.Module, example: Tensor, axis: int, path: Path) -> None:
    """Write the network as ONNX, with one input named `rows` whose `axis` may have any length."""
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            network.eval(),
            (example,),
            input_names=["rows"],
            dynamic_shapes=({axis: torch.export.Dim.DYNAMIC},),
            verbose=False,
        )
    assert program is not None
    for node in program.model.graph:
        node.metadata_props.clear()  # Stack traces, with the trainer's file paths.
    path.parent.mkdir(parents=True, exist_ok=True)
    program.save(path)
