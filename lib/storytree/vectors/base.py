"""What an embedder gives, and the pooling that all word vectors share."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np

from storytree.numeric.arrays import Bools, Floats, Ints, add_row, normalise
from storytree.numeric.jit import compiled
from storytree.numeric.prefetch import prefetch
from storytree.sentences import Batch


class Embedding(NamedTuple):
    vectors: Floats  # One unit row a sentence; zero where no word is known.
    lengths: Ints  # Known content words in each sentence.


class Embedder(Protocol):
    def embed(self, batch: Batch) -> Embedding: ...


class WordVectors(NamedTuple):
    """The known content words of each sentence, as rows of a table."""

    table: Floats
    rows: Ints
    offsets: Ints
    is_name: Bools
    is_number: Bools
    spell: Callable[[int], str]  # The word in a row of the table.


class WordEmbedder(ABC):
    """Embeds a sentence as the mean of its content words, with names weighing `name_weight`."""

    def __init__(self, name_weight: float) -> None:
        self._name_weight = name_weight

    @abstractmethod
    def words(self, batch: Batch) -> WordVectors: ...

    def embed(self, batch: Batch) -> Embedding:
        words = self.words(batch)
        weights = np.where(words.is_name, np.float32(self._name_weight), np.float32(1))
        vectors = normalise(sum_rows(words.table, words.rows, words.offsets, weights))
        return Embedding(vectors, np.diff(words.offsets))


@compiled
def sum_rows(table: Floats, rows: Ints, offsets: Ints, weights: Floats) -> Floats:
    """The weighted sum of each run of the table's `rows`."""
    sums = np.zeros((len(offsets) - 1, table.shape[1]), np.float32)
    for run in range(len(sums)):
        for at in range(offsets[run], offsets[run + 1]):
            prefetch(table, rows[min(at + 6, len(rows) - 1)])
            add_row(sums, run, table, rows[at], weights[at])
    return sums
