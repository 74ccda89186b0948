"""How well a text hangs together: the mean similarity at which its merge tree joins up."""

import numpy as np

from storytree.boundaries.cuts import Cuts
from storytree.numeric.arrays import Floats, Ints
from storytree.numeric.jit import compiled
from storytree.trees.forest import Forest
from storytree.trees.merge import merge_tree
from storytree.trees.salience import IRRELEVANT


def coherence_of(forest: Forest, cuts: Cuts, offsets: Ints) -> Floats:
    """For each article, from 0 to 1. A single leaf has nothing to disagree with, and gets 1."""
    trees = forest.vectors, forest.roles, forest.distances, forest.merge_offsets
    return _coherence(*trees, cuts.offsets, offsets)


@compiled
def _coherence(
    vectors: Floats,
    roles: Ints,
    story_distances: Floats,
    merge_offsets: Ints,
    story_offsets: Ints,
    offsets: Ints,
) -> Floats:
    scores = np.ones(len(offsets) - 1)
    for article in range(len(scores)):
        story = story_offsets[article]
        distances = story_distances[merge_offsets[story] : merge_offsets[story + 1]]
        if story_offsets[article + 1] > story + 1:  # A roundup is judged whole.
            first, stop = offsets[article], offsets[article + 1]
            distances = merge_tree(
                vectors, first + np.flatnonzero(roles[first:stop] <= IRRELEVANT)
            )[1]
        if len(distances):
            scores[article] = max(0.0, 1 - distances.mean())
    return scores
