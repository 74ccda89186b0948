"""What an embedder gives, and the pooling that all word vectors share."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np

from storytree.arrays import Bools, Floats, Ints, add_row, compiled, normalise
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
        vectors = _pool(words.table, words.rows, words.offsets, words.is_name, self._name_weight)
        return Embedding(vectors, np.diff(words.offsets))


@compiled
def _pool(table: Floats, rows: Ints, offsets: Ints, is_name: Bools, name_weight: float) -> Floats:
    vectors = np.zeros((len(offsets) - 1, table.shape[1]), np.float32)
    for sentence in range(len(vectors)):
        for word in range(offsets[sentence], offsets[sentence + 1]):
            add_row(vectors, sentence, table, rows[word], name_weight if is_name[word] else 1.0)
    return normalise(vectors)
