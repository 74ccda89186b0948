"""What the shipped models read from a batch. Each part is computed once, on first use."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from storytree.numeric.arrays import Bools, Floats, Hashes, Ints
from storytree.numeric.hashing import empty_table, slot_of
from storytree.numeric.jit import compiled
from storytree.sentences import Batch, Reader
from storytree.sentences.clutter import find_clutter
from storytree.settings import EmbedderSettings
from storytree.text.intake import Article
from storytree.text.lexicon import stem_keys
from storytree.vectors import Embedder, Embedding, embedder_for
from storytree.vectors.static import informativeness

STATIC = EmbedderSettings()


class Terms(NamedTuple):
    """The distinct content stems of each sentence. Ids count from 0 within each article."""

    ids: Ints
    weights: Floats
    is_name: Bools
    in_title: Bools
    offsets: Ints  # By sentence.
    counts: Ints  # Distinct stems in each article.


class Signals:
    def __init__(self, articles: Sequence[Article], reader: Reader) -> None:
        self.articles = articles
        texts, titles, languages = zip(*articles, strict=True)
        self.batch: Batch = reader.read(texts, languages)
        self.titles = self.batch.tokens.lexicon.tokenise(titles, self.batch.tokens.languages)
        self._embeddings: dict[Embedder, Embedding] = {}

    def embedding(self, settings: EmbedderSettings = STATIC) -> Embedding:
        embedder = embedder_for(settings)
        if embedder not in self._embeddings:
            self._embeddings[embedder] = embedder.embed(self.batch)
        return self._embeddings[embedder]

    @cached_property
    def clutter(self) -> Ints:
        return find_clutter(self.batch)

    @cached_property
    def terms(self) -> Terms:
        batch = self.batch
        found = _terms(
            batch.stem_keys,
            batch.tokens.per_word(informativeness),
            batch.is_name,
            batch.content_words,
            batch.content_offsets,
            batch.offsets,
            self.titles.per_word(stem_keys),
            self.titles.word_offsets,
        )
        return Terms(*found)


@compiled
def _terms(
    keys: Hashes,
    word_weights: Floats,
    word_is_name: Bools,
    words: Ints,
    word_offsets: Ints,
    offsets: Ints,
    title_keys: Hashes,
    title_offsets: Ints,
) -> tuple[Ints, Floats, Bools, Bools, Ints, Ints]:
    ids, weights = np.empty(len(words), np.uint32), np.empty(len(words), np.float32)
    is_name, in_title = np.empty(len(words), np.bool_), np.empty(len(words), np.bool_)
    term_offsets = np.zeros(len(word_offsets), np.int64)
    counts, count = np.zeros(len(offsets) - 1, np.int64), 0
    for article in range(len(counts)):
        first, stop = offsets[article], offsets[article + 1]
        title = title_keys[title_offsets[article] : title_offsets[article + 1]]
        table = empty_table(word_offsets[stop] - word_offsets[first] + len(title))
        # By slot: 1 + the stem's latest sentence, its id, and whether the title has it.
        seen, distinct = np.zeros((len(table), 3), np.int32), 0
        for key in title:
            slot = slot_of(table, key)
            table[slot], seen[slot, 2] = key, 1
        for sentence in range(first, stop):
            for at in range(word_offsets[sentence], word_offsets[sentence + 1]):
                word = words[at]
                slot = slot_of(table, keys[word])
                latest = seen[slot, 0]
                ids[count] = seen[slot, 1] = seen[slot, 1] if latest else distinct
                table[slot], seen[slot, 0] = keys[word], sentence + 1
                weights[count] = word_weights[word]
                is_name[count], in_title[count] = word_is_name[word], seen[slot, 2]
                distinct += latest == 0
                count += latest != sentence + 1  # A repeat within the sentence is overwritten.
            term_offsets[sentence + 1] = count
        counts[article] = distinct
    return ids[:count], weights[:count], is_name[:count], in_title[:count], term_offsets, counts
