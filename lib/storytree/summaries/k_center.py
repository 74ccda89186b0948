"""k-center: the sentences from which no other is far, in the merge tree or in the story tree."""

import numpy as np

from storytree.numeric.arrays import Ints
from storytree.summaries.base import Ranking, Stories
from storytree.summaries.k_center_search import k_center
from storytree.summaries.salient import CHOSEN, reserve_priorities
from storytree.trees.salience import IRRELEVANT, LEAF


class KCenter:
    avoids_clutter = True

    def __init__(self, trimmed: bool) -> None:
        self._last_role = LEAF if trimmed else IRRELEVANT

    def own_counts(self, stories: Stories) -> Ints:
        return stories.paper_counts()

    def rank(self, stories: Stories, counts: Ints) -> Ranking:
        forest = stories.forest
        priorities = reserve_priorities(forest)
        for (first, stop), k in zip(stories.spans.tolist(), counts.tolist(), strict=True):
            points = first + np.flatnonzero(forest.roles[first:stop] <= self._last_role)
            centres = points[k_center(forest.vectors[points], k)]
            priorities[centres] = CHOSEN + forest.centrality[centres]
        return Ranking(forest.centrality, priorities)
