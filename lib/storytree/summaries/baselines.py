"""The baselines. They judge nothing, so they may choose clutter."""

import numpy as np

from storytree.numeric.arrays import Floats, Hashes, Ints
from storytree.numeric.hashing import mix
from storytree.numeric.jit import compiled
from storytree.summaries.base import Ranking, Stories


class Lead:
    avoids_clutter = False

    def own_counts(self, stories: Stories) -> Ints:
        return stories.usual_counts()

    def rank(self, stories: Stories, counts: Ints) -> Ranking:
        scores = np.zeros(len(stories.clutter))
        for first, stop in stories.spans.tolist():
            scores[first:stop] = 1 / np.arange(1, stop - first + 1)
        return Ranking(scores, scores)


class Random:
    """Seeded by the setting and by the story's own words, so that its batch has no say."""

    avoids_clutter = False

    def __init__(self, seed: int) -> None:
        self._seed = seed

    def own_counts(self, stories: Stories) -> Ints:
        return stories.paper_counts()

    def rank(self, stories: Stories, counts: Ints) -> Ranking:
        scores = _draw(stories.batch.fingerprints, stories.spans, self._seed)
        return Ranking(scores, scores)


@compiled
def _draw(fingerprints: Hashes, spans: Ints, seed: int) -> Floats:
    draws = np.zeros(len(fingerprints))
    for first, stop in spans:
        state = mix(seed, 1)
        for sentence in range(first, stop):
            state = mix(state, fingerprints[sentence])
        for sentence in range(first, stop):
            state = mix(mix(state, sentence - first), 1)
            draws[sentence] = state / 2.0**64
    return draws
