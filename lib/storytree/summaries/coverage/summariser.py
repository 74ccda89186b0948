"""Runs the two networks and the search."""

import numpy as np

from storytree.model import Model
from storytree.numeric.arrays import Floats, Ints
from storytree.numeric.hashing import find_sorted
from storytree.summaries.base import Ranking, Stories
from storytree.summaries.coverage.context import flaws_of, needs_of
from storytree.summaries.coverage.search import Prospects, search
from storytree.summaries.coverage.sentence_features import sentence_features
from storytree.summaries.coverage.stem_features import stem_features
from storytree.summaries.coverage.stems import story_stems
from storytree.summaries.sections import spread_out
from storytree.text.lexicon import Lexicon, stem_keys

_PAIR_WORTH = 0.3  # Of a matching word pair, beside a matching word.


class Coverage:
    avoids_clutter = True

    def __init__(self, model: Model, readable: bool) -> None:
        self._keys, self._priors = model.weights["keys"], model.weights["priors"]
        self._stems, self._sentences = model.network("stems"), model.network("sentences")
        self._readable = readable

    def own_counts(self, stories: Stories) -> Ints:
        return stories.usual_counts()

    def rank(self, stories: Stories, counts: Ints) -> Ranking:
        signals, spans, batch = stories.signals, stories.spans, stories.batch
        stems = story_stems(signals, spans)
        priors = batch.tokens.lexicon.column(self._prior_column)
        chances = self._stems.run_rows(stem_features(signals, spans, stems, priors))
        shares = self._sentences.run_rows(sentence_features(signals, spans, stems, chances))
        prospects = Prospects(
            chances,
            stems.offsets,
            stems.of_word,
            batch.word_offsets,
            _PAIR_WORTH * shares[:, 0] * np.diff(batch.word_offsets),
            needs_of(signals, stems.places) * self._readable,
            flaws_of(signals) if self._readable else np.ones(len(shares)),
        )
        worth, chosen = search(prospects, spans, counts)
        return Ranking(np.minimum(worth, 1), spread_out(worth + 2 * chosen, spans, counts))

    def _prior_column(self, lexicon: Lexicon, new: slice) -> Floats:
        rows, known = find_sorted(self._keys, lexicon.column(stem_keys)[new])
        return (self._priors[rows] * known[:, None]).astype(np.float32)
