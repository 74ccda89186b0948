"""What the shipped models read from a batch. Each part is computed once, on first use."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from storytree.arrays import Bools, Floats, Ints, compiled
from storytree.sentences import Batch, Reader
from storytree.sentences.clutter import find_clutter
from storytree.settings import EmbedderSettings
from storytree.text.intake import Article
from storytree.text.lexicon import Lexicon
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
    def stems(self) -> Ints:
        """Each word's stem id."""
        return self.batch.tokens.per_word(Lexicon.stem_ids)

    @cached_property
    def terms(self) -> Terms:
        batch, lexicon = self.batch, self.batch.tokens.lexicon
        found = _terms(
            self.stems,
            batch.tokens.per_word(informativeness),
            batch.is_content,
            batch.is_name,
            batch.word_offsets,
            batch.offsets,
            self.titles.per_word(Lexicon.stem_ids),
            self.titles.word_offsets,
            len(lexicon.words),
        )
        return Terms(*found)


@compiled
def _terms(
    stems: Ints,
    word_weights: Floats,
    is_content: Bools,
    word_is_name: Bools,
    word_offsets: Ints,
    offsets: Ints,
    title_stems: Ints,
    title_offsets: Ints,
    known: int,
) -> tuple[Ints, Floats, Bools, Bools, Ints, Ints]:
    ids = np.empty(len(stems), np.int32)
    weights = np.empty(len(stems), np.float32)
    is_name, in_title = np.empty(len(stems), np.bool_), np.empty(len(stems), np.bool_)
    term_offsets = np.zeros(len(word_offsets), np.int64)
    counts = np.zeros(len(offsets) - 1, np.int64)
    # By stem: 1 + its latest sentence, its id in that article, and 1 + its latest title.
    seen = np.zeros((known, 3), np.int32)
    count = 0
    for article in range(len(counts)):
        for word in range(title_offsets[article], title_offsets[article + 1]):
            seen[title_stems[word], 2] = article + 1
        for sentence in range(offsets[article], offsets[article + 1]):
            for word in range(word_offsets[sentence], word_offsets[sentence + 1]):
                stem = stems[word]
                if not is_content[word] or seen[stem, 0] == sentence + 1:
                    continue
                if seen[stem, 0] <= offsets[article]:
                    seen[stem, 1] = counts[article]
                    counts[article] += 1
                seen[stem, 0] = sentence + 1
                ids[count], weights[count] = seen[stem, 1], word_weights[word]
                is_name[count], in_title[count] = word_is_name[word], seen[stem, 2] == article + 1
                count += 1
            term_offsets[sentence + 1] = count
    return ids[:count], weights[:count], is_name[:count], in_title[:count], term_offsets, counts
