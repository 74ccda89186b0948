"""Salient STL: the more central sentence of each salient pair, the most persistent pairs first."""

import numpy as np

from storytree.numeric.arrays import Floats, Ints
from storytree.summaries.base import Ranking, Stories
from storytree.summaries.sections import spread_out
from storytree.trees import Forest
from storytree.trees.salience import SALIENT_PAIR

# By role. Centrality lies in [-1, 1], so it orders sentences within a tier and never across.
_TIERS = np.array([9.0, 12.0, 12.0, 6.0, 3.0, -3.0, 0.0])
CHOSEN = 20.0


def reserve_priorities(forest: Forest) -> Floats:
    """The order in which sentences fill a summary that is longer than a method's own choice."""
    priorities: Floats = _TIERS[forest.roles] + forest.centrality
    return priorities


class SalientLeaves:
    avoids_clutter = True

    def own_counts(self, stories: Stories) -> Ints:
        return stories.paper_counts()

    def rank(self, stories: Stories, counts: Ints) -> Ranking:
        forest = stories.forest
        pairs = np.flatnonzero(forest.kinds == SALIENT_PAIR)
        earlier, later = forest.links[pairs].T
        # The margin keeps rounding from deciding between two equally central sentences.
        later_wins = forest.centrality[later] > forest.centrality[earlier] + 1e-6
        priorities = reserve_priorities(forest)
        priorities[np.where(later_wins, later, earlier)] = CHOSEN + forest.persistence[pairs]
        if forest.adaptive:
            spread_out(priorities, stories.spans, counts)
        return Ranking(forest.centrality, priorities)
