"""Runs the two networks and the search."""

import numpy as np

from storytree.arrays import Floats, Ints, find_sorted
from storytree.model import Model, run_rows
from storytree.summaries.base import Ranking, Stories
from storytree.summaries.coverage.context import flaws_of, needs_of
from storytree.summaries.coverage.search import Prospects, search
from storytree.summaries.coverage.sentences import sentence_features
from storytree.summaries.coverage.stems import PRIORS, stem_keys, story_stems
from storytree.summaries.sections import spread_out
from storytree.text.lexicon import Lexicon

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
        stems.rows[:, -PRIORS:] = priors.take(batch.tokens.word_ids[stems.first_words], 0)
        chances = run_rows(self._stems, stems.rows)
        shares = run_rows(self._sentences, sentence_features(signals, spans, stems, chances))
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
        rows, known = find_sorted(self._keys, stem_keys(lexicon, new))
        return (self._priors[rows] * known[:, None]).astype(np.float32)
