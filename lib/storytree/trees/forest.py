"""Grows the trees of a whole batch, from the sentences that are fit to be leaves."""

from typing import NamedTuple

import numpy as np

from storytree.numeric.arrays import Bools, Floats, Ints, add_row, dot
from storytree.numeric.jit import compiled
from storytree.settings import TreeSettings
from storytree.trees.merge import distance, merge_tree
from storytree.trees.salience import (
    CLUTTER,
    DUPLICATE,
    LEAF,
    PAPER_SUPPORT,
    ROLES,
    SHORT,
    read_merges,
    salient_support,
)
from storytree.vectors import Embedding

__all__ = ["ROLES", "Forest", "grow_forest"]


class Forest(NamedTuple):
    """Story `t` has the merges from `merge_offsets[t]` to `merge_offsets[t + 1]`."""

    vectors: Floats
    adaptive: bool
    roles: Ints  # For each sentence, an index into ROLES.
    centrality: Floats  # For each sentence, its mean cosine to the leaves of its story tree.
    merge_offsets: Ints
    links: Ints  # For each merge, the two sentences that bring it about.
    distances: Floats
    kinds: Ints
    persistence: Floats


def grow_forest(
    embedding: Embedding, spans: Ints, clutter: Bools, settings: TreeSettings
) -> Forest:
    """One tree for each row of `spans`: a story's first sentence, and the one after its last."""
    limits = settings.min_words, settings.short_sigmas, settings.duplicate_distance
    vectors, lengths = embedding
    grown = _grow(vectors, lengths, spans, clutter, *limits, settings.adaptive)
    return Forest(vectors, settings.adaptive, *grown)


@compiled
def _grow(
    vectors: Floats,
    lengths: Ints,
    spans: Ints,
    clutter: Bools,
    min_words: int,
    short_sigmas: float,
    duplicate_distance: float,
    adaptive: bool,
) -> tuple[Ints, Floats, Ints, Ints, Floats, Ints, Floats]:
    total = len(vectors)
    roles = np.full(total, CLUTTER, np.int8)
    centrality = np.zeros(total)
    merge_offsets = np.zeros(len(spans) + 1, np.int64)
    links = np.empty((total, 2), np.int64)
    distances, persistence = np.empty(total), np.empty(total)
    kinds = np.empty(total, np.int8)
    count = 0
    for story in range(len(spans)):
        first, stop = spans[story, 0], spans[story, 1]
        _drop_short(roles, lengths, clutter, first, stop, min_words, short_sigmas)
        leaves = _drop_duplicates(roles, vectors, first, stop, duplicate_distance)
        tree_links, tree_distances = merge_tree(vectors, leaves)
        support = salient_support(len(leaves)) if adaptive else PAPER_SUPPORT
        tree_kinds, tree_persistence, leaf_roles = read_merges(tree_links, tree_distances, support)
        for merge in range(len(tree_links)):
            links[count, 0] = leaves[tree_links[merge, 0]]
            links[count, 1] = leaves[tree_links[merge, 1]]
            distances[count], kinds[count] = tree_distances[merge], tree_kinds[merge]
            persistence[count] = tree_persistence[merge]
            count += 1
        merge_offsets[story + 1] = count

        centre, members = np.zeros((1, vectors.shape[1]), np.float32), 0
        for leaf, role in enumerate(leaf_roles):
            roles[leaves[leaf]] = role
            if role <= LEAF:
                add_row(centre, 0, vectors, leaves[leaf], 1.0)
                members += 1
        for sentence in range(first, stop):
            centrality[sentence] = dot(vectors, sentence, centre, 0) / members
    merges = links[:count], distances[:count], kinds[:count], persistence[:count]
    return roles, centrality, merge_offsets, merges[0], merges[1], merges[2], merges[3]


@compiled
def _drop_short(
    roles: Ints, lengths: Ints, clutter: Bools, first: int, stop: int, min_words: int, sigmas: float
) -> None:
    """Mark the story's sentences as LEAF, SHORT or CLUTTER, leaving at least one LEAF."""
    count = total = squares = 0
    for sentence in range(first, stop):
        if not clutter[sentence]:
            count += 1
            total += lengths[sentence]
            squares += lengths[sentence] ** 2
    mean = total / max(count, 1)
    usual = mean - sigmas * np.sqrt(max(squares / max(count, 1) - mean**2, 0.0))
    for shortest, with_clutter in ((max(usual, min_words), False), (0.0, False), (0.0, True)):
        kept = 0
        for sentence in range(first, stop):
            if clutter[sentence] and not with_clutter:
                roles[sentence] = CLUTTER
            elif lengths[sentence] < shortest:
                roles[sentence] = SHORT
            else:
                roles[sentence] = LEAF
                kept += 1
        if kept:
            return


@compiled
def _drop_duplicates(roles: Ints, vectors: Floats, first: int, stop: int, limit: float) -> Ints:
    leaves = np.empty(stop - first, np.int64)
    count = 0
    for sentence in range(first, stop):
        if roles[sentence] != LEAF:
            continue
        for earlier in range(count):
            if distance(vectors, sentence, leaves[earlier]) < limit:
                roles[sentence] = DUPLICATE
                break
        else:
            leaves[count] = sentence
            count += 1
    return leaves[:count]
