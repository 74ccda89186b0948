"""What the training of every network shares: the optimiser's loop, and export."""

import logging
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from storytree.progress import tracked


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


def export(network: nn.Module, examples: Sequence[NDArray[Any]], path: Path) -> None:
    """Write the network as ONNX. The first axis of each input may have any length."""
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            network.eval(),
            tuple(map(torch.tensor, examples)),
            dynamic_shapes=[{0: torch.export.Dim.DYNAMIC}] * len(examples),
            verbose=False,
        )
    assert program is not None
    for node in program.model.graph:
        node.metadata_props.clear()  # Stack traces, with the trainer's file paths.
    path.parent.mkdir(parents=True, exist_ok=True)
    program.save(path)
