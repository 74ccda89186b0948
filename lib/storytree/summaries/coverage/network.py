"""The shape of both of the summariser's networks: one row in, a few logits out."""

import torch
from torch import Tensor, nn


class RowNetwork(nn.Module):
    mean: Tensor
    scale: Tensor

    def __init__(self, width: int, hidden: int, outputs: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("scale", torch.ones(width))
        self.entry = nn.Linear(width, hidden)
        self.layers = nn.Sequential(
            nn.ReLU(),
            *(nn.Linear(hidden, hidden // 2), nn.ReLU()),
            nn.Linear(hidden // 2, outputs),
        )

    def forward(self, rows: Tensor) -> Tensor:
        # Standardising through the weights costs nothing once exported.
        weight = self.entry.weight * self.scale
        state = nn.functional.linear(rows, weight, self.entry.bias - weight @ self.mean)
        logits: Tensor = self.layers(state)
        return logits
