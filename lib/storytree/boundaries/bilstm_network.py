"""Koshorek et al.'s network: a BiLSTM over each sentence's words, then one over the sentences."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn

from storytree.numeric.arrays import Ints

HIDDEN = 256
_BATCH_STEPS = 65_536  # Padded rows in one call.


class _BiLstm(nn.Module):
    """Two layers. Each direction is a module of its own, which is faster than packing."""

    def __init__(self, width: int) -> None:
        super().__init__()
        widths = (width, 2 * HIDDEN)
        self.ahead = nn.ModuleList(nn.LSTM(size, HIDDEN, batch_first=True) for size in widths)
        self.back = nn.ModuleList(nn.LSTM(size, HIDDEN, batch_first=True) for size in widths)

    def forward(self, steps: Tensor, mask: Tensor) -> Tensor:
        sequences = torch.arange(len(mask), device=mask.device)[:, None]
        positions = torch.arange(mask.shape[1], device=mask.device)
        flipped = torch.where(mask, mask.sum(1, True) - 1 - positions, positions)
        # oneDNN would keep a compiled copy for each shape of input: gigabytes in the end.
        with torch.backends.mkldnn.flags(enabled=False, allow_tf32=None):
            for ahead, back in zip(self.ahead, self.back, strict=True):
                backwards = back(steps[sequences, flipped])[0][sequences, flipped]
                steps = torch.cat([ahead(steps)[0], backwards], 2)
        return steps


class BiLstmNetwork(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.words = _BiLstm(width)
        self.sentences = _BiLstm(2 * HIDDEN)
        self.exit = nn.Linear(2 * HIDDEN, 2)

    def forward(self, words: Tensor, word_offsets: Ints, offsets: Ints) -> Tensor:
        """For each sentence, the logits that its story goes on, and that it ends."""
        # A fixed scale, so that one learning rate suits any word vectors.
        words = nn.functional.normalize(words) * words.shape[1] ** 0.5
        pooled, places = [], []
        for group, index, mask in _padded_batches(word_offsets, words.device):
            states = self.words(words[index], mask)
            pooled.append(states.masked_fill(~mask[..., None], -1).amax(1))
            places.append(group)
        sentences = torch.cat(pooled)[torch.cat(places).argsort()]
        read, places = [], []
        for _, index, mask in _padded_batches(offsets, words.device):
            read.append(self.sentences(sentences[index] * 4, mask)[mask])
            places.append(index[mask])
        logits: Tensor = self.exit(torch.cat(read)[torch.cat(places).argsort()])
        return logits


def _padded_batches(offsets: Ints, device: torch.device) -> Iterator[list[Tensor]]:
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
        yield [torch.from_numpy(part).to(device) for part in (group, index, mask)]
