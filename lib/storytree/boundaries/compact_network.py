"""The compact detector's network: dilated convolutions over an article's sentences."""

import torch
from torch import Tensor, nn
from torch.nn.functional import linear

from storytree.boundaries.features import MEASURES
from storytree.vectors.static import DIMENSIONS

HIDDEN, PROJECTED = 48, 16
DILATIONS = (1, 2, 4, 1, 3)
_OVERVIEW = 3  # This block also sees the whole article.


class CompactNetwork(nn.Module):
    """Two logits a sentence: a story starts here given that this is a roundup, and regardless.

    Articles lie end to end, without padding. A convolution is a product with gathered rows, whose
    sums run in one order however many articles share the call.
    """

    mean: Tensor
    scale: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(MEASURES))
        self.register_buffer("scale", torch.ones(MEASURES))
        self.sentence = nn.Linear(DIMENSIONS, PROJECTED)
        self.first_word = nn.Linear(DIMENSIONS, PROJECTED)
        self.dropout = nn.Dropout(0.25)
        self.thinning = nn.Dropout(0.05)
        self.entry = nn.Linear(MEASURES + 2 * PROJECTED, HIDDEN)
        self.blocks = nn.ModuleList(nn.Linear(3 * HIDDEN, HIDDEN) for _ in DILATIONS)
        self.context = nn.Linear(2 * HIDDEN, HIDDEN)
        self.exit = nn.Linear(HIDDEN, 2)

    def forward(
        self, measures: Tensor, vectors: Tensor, first_words: Tensor, owners: Tensor, sizes: Tensor
    ) -> Tensor:
        """`owners` has each sentence's article, and `sizes` each article's number of sentences."""
        projected = [
            # Scaling the weights, and not the inputs, costs nothing once exported.
            linear(self.dropout(vectors), self.sentence.weight * 4, self.sentence.bias),
            linear(first_words, self.first_word.weight / 2, self.first_word.bias),
        ]
        meanings = self.dropout(torch.cat(projected, 1).tanh())
        state = self.entry(torch.cat([(measures - self.mean) * self.scale, meanings], 1)).relu()
        windows = _windows(owners, sizes)
        for depth, (block, step) in enumerate(zip(self.blocks, DILATIONS, strict=True)):
            rows = torch.cat([self.thinning(state), state.new_zeros(1, HIDDEN)])
            change = block(rows.index_select(0, windows[step]).view(-1, 3 * HIDDEN))
            if depth == _OVERVIEW:
                change = change + self.context(_pooled(state, owners, sizes)).index_select(
                    0, owners
                )
            state = state + change.relu()
        logits: Tensor = self.exit(state)
        return logits


def _windows(owners: Tensor, sizes: Tensor) -> dict[int, Tensor]:
    """By dilation, each sentence's three rows. One past the last stands for beyond the article."""
    outside = owners.shape[0]
    at, stop = torch.arange(outside, device=owners.device), sizes.cumsum(0).index_select(0, owners)
    first, windows = stop - sizes.index_select(0, owners), {}
    for step in set(DILATIONS):
        before, after = at - step, at + step
        sides = before.where(before >= first, outside), at, after.where(after < stop, outside)
        windows[step] = torch.stack(sides, 1).flatten()
    return windows


def _pooled(state: Tensor, owners: Tensor, sizes: Tensor) -> Tensor:
    """Each article's mean and maximum, and a spare row: a lone one would round differently."""
    zeros, divisors = state.new_zeros(sizes.shape[0] + 1, HIDDEN), torch.cat([sizes, sizes[:1]])
    peaks = zeros.scatter_reduce(0, owners[:, None].expand(-1, HIDDEN), state, "amax")
    return torch.cat([zeros.index_add(0, owners, state) / divisors[:, None], peaks], 1)
