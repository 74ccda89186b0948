"""The Summary Articles paper's preprocessing, which turns sentences into passages of words."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from storytree.errors import StorytreeError
from storytree.numeric.arrays import Bools, Floats, Ints, count_in, spread
from storytree.numeric.jit import compiled
from storytree.sentences.layout import OPENS_LINE
from storytree.settings import EmbedderSettings
from storytree.signals import Signals
from storytree.vectors import WordEmbedder, embedder_for

MIN_PARAGRAPH_CHARS = 50
MIN_WORDS = 4  # The paper joins short sentences, but does not say how short.


class Passages(NamedTuple):
    """Runs of sentences, as their known content words. An article may have none."""

    table: Floats
    rows: Ints  # For each word, its row in the table.
    word_offsets: Ints
    sentences: Ints  # For each passage, its first sentence, which may be a discarded heading.
    offsets: Ints  # By article.
    spell: Callable[[int], str]


def passages_of(signals: Signals, settings: EmbedderSettings) -> Passages:
    """Without stop words, numbers, punctuation and small paragraphs; short sentences joined."""
    embedder, batch = embedder_for(settings), signals.batch
    if not isinstance(embedder, WordEmbedder):
        raise StorytreeError(
            "The paper's methods need word vectors: embedder.kind=static or gensim."
        )
    words = embedder.words(batch)
    paragraphs = np.append(np.flatnonzero(batch.layout & OPENS_LINE), len(batch.starts))
    sizes = batch.ends[paragraphs[1:] - 1] - batch.starts[paragraphs[:-1]]
    in_prose = spread(sizes >= MIN_PARAGRAPH_CHARS, paragraphs)
    kept = spread(in_prose, words.offsets) & ~words.is_number
    word_offsets = count_in(kept, words.offsets)
    opens = _join(np.diff(word_offsets), batch.offsets)
    sentences = np.flatnonzero(opens)
    return Passages(
        words.table,
        words.rows[kept],
        np.append(word_offsets[sentences], word_offsets[-1]),
        sentences,
        count_in(opens, batch.offsets),
        words.spell,
    )


@compiled
def _join(lengths: Ints, offsets: Ints) -> Bools:
    """Which sentences open a passage. A short ending joins the passage before it."""
    opens = np.zeros(len(lengths), np.bool_)
    for article in range(len(offsets) - 1):
        start, words = offsets[article], 0
        for sentence in range(offsets[article], offsets[article + 1]):
            words += lengths[sentence]
            if words >= MIN_WORDS:
                opens[start] = True
                start, words = sentence + 1, 0
        opens[offsets[article]] |= words > 0
    return opens
