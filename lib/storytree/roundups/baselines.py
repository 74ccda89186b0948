"""The Summary Articles paper's three baselines, which read content and no boundaries."""

from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np

from storytree.boundaries import Boundaries
from storytree.boundaries.passages import passages_of
from storytree.errors import require
from storytree.numeric.arrays import Floats, count_in, normalise
from storytree.settings import EmbedderSettings
from storytree.signals import Signals

_BUCKETS = 1 << 18


def bag_of_words(signals: Signals, _: Boundaries, __: EmbedderSettings) -> Any:
    """Counts of content words, hashed so that the model needs no vocabulary."""
    batch = signals.batch
    kept = batch.is_content & ~batch.is_number
    buckets = (batch.word_hashes[kept] % _BUCKETS).astype(np.int64)
    offsets = count_in(kept, batch.word_offsets[batch.offsets])
    matrix = require("scipy.sparse", "paper").csr_array
    return matrix((np.ones(len(buckets)), buckets, offsets), (len(batch), _BUCKETS))


def aggregated_embeddings(signals: Signals, _: Boundaries, embedder: EmbedderSettings) -> Floats:
    """The mean vector of the article's distinct words."""
    passages = passages_of(signals, embedder)
    means = np.zeros((len(signals.batch), passages.table.shape[1]))
    for article, (a, b) in enumerate(pairwise(passages.word_offsets[passages.offsets])):
        if rows := list(dict.fromkeys(passages.rows[a:b].tolist())):
            means[article] = passages.table[rows].mean(0)
    return means


def sentence_similarity(signals: Signals, _: Boundaries, embedder: EmbedderSettings) -> Floats:
    """The mean of GraphSeg's relatedness over neighbouring sentences."""
    passages = passages_of(signals, embedder)
    means = np.zeros((len(signals.batch), 1))
    for article, (a, b) in enumerate(pairwise(passages.offsets)):
        if b - a < 2:
            continue
        offsets, language = (
            passages.word_offsets[a : b + 1],
            signals.batch.tokens.languages[article],
        )
        rows = passages.rows[offsets[0] : offsets[-1]]
        vectors = normalise(passages.table[rows])
        weights = np.array([_information(passages.spell(row), language) for row in rows.tolist()])
        sides = [(vectors[i:j], weights[i:j]) for i, j in pairwise((offsets - offsets[0]).tolist())]
        means[article] = np.mean([relatedness(*one, *two) for one, two in pairwise(sides)])
    return means


@lru_cache(maxsize=100_000)
def _information(word: str, language: str) -> float:
    """Minus the log of the word's frequency."""
    wordfreq = require("wordfreq", "paper")
    known = language if language in ("fr", "de", "es") else "en"
    return float(-np.log(wordfreq.word_frequency(word, known, minimum=1e-8)))


def relatedness(left: Floats, left_weights: Floats, right: Floats, right_weights: Floats) -> float:
    """Unit vectors matched one to one, each pair's cosine weighted by its less informative word."""
    cosines = left @ right.T
    i, j = require("scipy.optimize", "paper").linear_sum_assignment(cosines, maximize=True)
    total = cosines[i, j] @ np.minimum(left_weights[i], right_weights[j])
    return float(total / len(left) + total / len(right)) / 2
