"""The compact detector's inputs: how each sentence relates to its neighbours, and how it is set."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from storytree.boundaries.evidence import VIEWS, cut_evidence
from storytree.boundaries.form import FORM, form_measures
from storytree.boundaries.lexical import LEXICAL, lexical_measures
from storytree.boundaries.semantic import SEMANTIC, semantic_measures
from storytree.boundaries.voice import VOICES, voice_measures
from storytree.numeric.arrays import Floats, Ints
from storytree.signals import Signals
from storytree.vectors.static import static_vectors

MEASURES = SEMANTIC + LEXICAL + FORM + VIEWS + VOICES


class Features(NamedTuple):
    """A row for each sentence."""

    measures: Floats
    vectors: Floats
    first_words: Floats  # The vector of its first word.


def network_inputs(features: Iterable[Floats], sizes: Ints) -> list[NDArray[Any]]:
    """The network's arguments, for articles of these numbers of sentences."""
    return [*features, np.repeat(np.arange(len(sizes)), sizes), sizes]


def boundary_features(signals: Signals) -> Features:
    batch, vectors = signals.batch, signals.embedding().vectors
    semantic = semantic_measures(vectors, batch.offsets)
    lexical = lexical_measures(signals.terms, batch.offsets)
    measures = [
        semantic,
        lexical,
        form_measures(batch.layout, signals.clutter, batch.word_offsets, batch.offsets),
        cut_evidence(semantic, lexical, batch.offsets),
        voice_measures(batch),
    ]
    first_words = batch.tokens.lexicon.column(static_vectors).take(batch.first_word_ids, 0)
    return Features(np.concatenate(measures, 1), vectors, first_words)
