"""Reads a merge tree: primary pairs, secondary leaves, salient nodes and persistence."""

import numpy as np

from storytree.numeric.arrays import Floats, Ints
from storytree.numeric.jit import compiled

# What a merge is.
PLAIN, SALIENT_NODE, SALIENT_PAIR, IRRELEVANT_PAIR = range(4)
# What a sentence is. Those up to LEAF are the story tree; with IRRELEVANT, the merge tree.
ROLES = ("salient", "secondary", "leaf", "irrelevant", "short", "duplicate", "clutter")
SALIENT, SECONDARY, LEAF, IRRELEVANT, SHORT, DUPLICATE, CLUTTER = range(7)
PAPER_SUPPORT = 3


@compiled
def salient_support(leaves: int) -> int:
    """The leaves that make a component salient: one more for each doubling past a long article."""
    return PAPER_SUPPORT + max(0, int(np.log2(leaves / 100)))


@compiled
def read_merges(links: Ints, distances: Floats, support: int) -> tuple[Ints, Floats, Ints]:
    """Each merge's kind, its persistence if it makes a pair, and each leaf's role."""
    n = len(links) + 1
    kinds = np.full(n - 1, PLAIN, np.int8)
    persistence = np.zeros(n - 1)
    roles = np.full(n, LEAF, np.int8)
    parents = np.arange(n)
    sizes = np.ones(n, np.int64)
    eldest = np.full(n, -1)  # For a component, the merge that made its oldest pair.
    for merge in range(n - 1):
        big, small = _root(parents, links[merge, 0]), _root(parents, links[merge, 1])
        if sizes[big] < sizes[small]:
            big, small = small, big
        if sizes[big] == 1:
            # Two sentences alone have nothing to be irrelevant to.
            kinds[merge] = IRRELEVANT_PAIR if n > 2 else SALIENT_PAIR
            persistence[merge] = max(0.0, 1.0 - distances[merge])
            eldest[big] = merge
        elif sizes[big] < support <= sizes[big] + sizes[small]:
            kinds[merge] = SALIENT_NODE
            kinds[eldest[big]] = SALIENT_PAIR
            if sizes[small] > 1:
                kinds[eldest[small]] = SALIENT_PAIR
            else:
                roles[small] = SECONDARY
        if sizes[small] > 1:  # The elder rule: the younger of the two pairs dies here.
            younger = max(eldest[big], eldest[small])
            persistence[younger] = distances[merge] - distances[younger]
            eldest[big] = min(eldest[big], eldest[small])
        parents[small] = big
        sizes[big] += sizes[small]
    for merge in range(n - 1):
        if kinds[merge] >= SALIENT_PAIR:
            role = SALIENT if kinds[merge] == SALIENT_PAIR else IRRELEVANT
            roles[links[merge, 0]] = roles[links[merge, 1]] = role
    return kinds, persistence, roles


@compiled
def _root(parents: Ints, leaf: int) -> int:
    while parents[leaf] != leaf:
        leaf = parents[leaf]
    return leaf
