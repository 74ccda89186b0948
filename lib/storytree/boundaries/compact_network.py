"""The compact detector's network: dilated convolutions over an article's sentences."""

import torch
from torch import Tensor, nn

from storytree.boundaries.features import MEASURES
from storytree.vectors.static import DIMENSIONS

HIDDEN, PROJECTED = 48, 16
DILATIONS = (1, 2, 4, 1, 3)
_OVERVIEW = 3  # This block also sees the whole article.


class CompactNetwork(nn.Module):
    """Two logits a sentence: a story starts here given that this is a roundup, and regardless."""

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
        self.blocks = nn.ModuleList(
            nn.Conv1d(HIDDEN, HIDDEN, 3, padding=step, dilation=step) for step in DILATIONS
        )
        self.context = nn.Conv1d(2 * HIDDEN, HIDDEN, 1)
        self.exit = nn.Conv1d(HIDDEN, 2, 1)

    def forward(self, rows: Tensor, mask: Tensor | None = None) -> Tensor:
        """`rows` is articles by sentences by features; `mask` is False where that is padding."""
        measures, sentence, first_word = rows.split([MEASURES, DIMENSIONS, DIMENSIONS], 2)
        meanings = torch.cat(
            [self.sentence(self.dropout(sentence * 4)), self.first_word(first_word / 2)], 2
        )
        inputs = torch.cat([(measures - self.mean) * self.scale, self.dropout(meanings.tanh())], 2)
        state = self.entry(inputs).relu().transpose(1, 2)
        for depth, block in enumerate(self.blocks):
            if mask is not None:
                state = state * mask[:, None]
            inputs = self.thinning(state)
            if depth == _OVERVIEW:
                mean = (
                    state.mean(2, True)
                    if mask is None
                    else state.sum(2, True) / mask.sum(1)[:, None, None]
                )
                whole = self.context(torch.cat([mean, state.amax(2, True)], 1))
                state = state + (block(inputs) + whole).relu()
            else:
                state = state + block(inputs).relu()
        logits: Tensor = self.exit(state).transpose(1, 2)
        return logits
