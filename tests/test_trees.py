from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from ripser import ripser
from scipy.cluster.hierarchy import linkage

from storytree.numeric.arrays import normalise
from storytree.settings import TreeSettings
from storytree.summaries import Stories
from storytree.summaries.k_center_search import k_center
from storytree.summaries.salient import SalientLeaves
from storytree.trees import grow_forest
from storytree.trees.salience import IRRELEVANT_PAIR, LEAF, ROLES, SALIENT_NODE, SALIENT_PAIR
from storytree.vectors import Embedding
from support import ROOT, read_jsonl

KEEP_ALL = TreeSettings(duplicate_distance=0.0, adaptive=False)
point_sets = st.builds(
    lambda seed, n: np.random.default_rng(seed).normal(0.5, 1, (n, 6)),
    st.integers(0, 9999),
    st.integers(2, 40),
)


def forest_of(points, settings=KEEP_ALL, lengths=None):
    vectors, n = normalise(np.array(points, np.float32)), len(points)
    embedding = Embedding(vectors, np.array(lengths or [10] * n))
    return grow_forest(embedding, np.array([[0, n]]), np.zeros(n, bool), settings)


def radius(vectors, centres):
    return (1 - vectors @ vectors[list(centres)].T).min(1).max()


@pytest.mark.parametrize("case", read_jsonl(ROOT / "tests/cases/trees.jsonl"))
def test_trees_match_the_authors(case):
    forest = forest_of(case["vectors"])
    assert forest.distances == pytest.approx(case["merge_distances"], abs=1e-5)
    assert (forest.kinds == SALIENT_NODE).sum() == case["salient_nodes"]
    salient = forest.kinds == SALIENT_PAIR
    pairs = dict(
        zip(map(tuple, forest.links[salient].tolist()), forest.persistence[salient], strict=True)
    )
    expected = {tuple(pair["leaves"]): pair["persistence"] for pair in case["salient_pairs"]}
    assert pairs == pytest.approx(expected, abs=1e-5)
    assert (
        sorted(forest.links[forest.kinds == IRRELEVANT_PAIR].tolist()) == case["irrelevant_pairs"]
    )

    stories = Stories(None, np.array([0, 1]), np.array([[0, len(forest.roles)]]), None, forest)
    counts = stories.paper_counts()
    priorities = SalientLeaves().rank(stories, counts).priorities
    assert sorted(np.argsort(-priorities)[: counts[0]]) == case["salient_stl"]
    trimmed = forest.vectors[forest.roles <= LEAF]
    for vectors, key in ((forest.vectors, "k_center_radius"), (trimmed, "k_center_stl_radius")):
        assert radius(vectors, k_center(vectors, counts[0])) == pytest.approx(case[key], abs=1e-5)


@given(point_sets)
def test_merges_are_single_linkage_and_h0(points):
    distances = forest_of(points).distances
    assert distances == pytest.approx(linkage(points, "single", "cosine")[:, 2], abs=1e-5)
    unit = points / np.linalg.norm(points, axis=1, keepdims=True)
    matrix = (1 - unit @ unit.T) * (1 - np.eye(len(unit)))
    deaths = ripser(matrix, maxdim=0, distance_matrix=True)["dgms"][0][:-1, 1]
    assert distances == pytest.approx(deaths, abs=1e-5)


@given(point_sets, st.integers(1, 4))
def test_k_center_is_as_good_as_trying_every_set(points, k):
    vectors = normalise(points[:12].astype(np.float32))
    best = min(
        radius(vectors, own) for own in combinations(range(len(vectors)), min(k, len(vectors)))
    )
    assert radius(vectors, k_center(vectors, k)) == pytest.approx(best, abs=1e-6)


def test_short_and_repeated_sentences_are_no_leaves():
    points = [[1, 0, 0], [0, 1, 0], [1, 0.1, 0], [0, 0, 1], [1, 1, 1]]
    forest = forest_of(points, TreeSettings(), [10, 10, 10, 2, 10])
    assert [ROLES[role] for role in forest.roles[2:4]] == ["duplicate", "short"]
    assert set(forest.links.ravel()) == {0, 1, 4}


def test_a_long_text_needs_more_support_for_a_salient_node():
    points = np.random.default_rng(0).normal(size=(900, 4))
    paper, adaptive = (
        (
            forest_of(points, TreeSettings(duplicate_distance=0.0, adaptive=on)).kinds
            == SALIENT_NODE
        ).sum()
        for on in (False, True)
    )
    assert 0 < adaptive < paper / 1.5


@pytest.mark.parametrize(("size", "k"), [(64, 3), (65, 3), (150, 2)])
def test_k_center_takes_the_earliest_best_set_of_many_points(size, k):
    vectors = normalise(np.random.default_rng(size).normal(size=(size, 4)).astype(np.float32))
    sets = np.array(list(combinations(range(size), k)))
    radii = (1 - vectors @ vectors.T)[sets].min(1).max(1)
    assert k_center(vectors, k).tolist() == sets[np.argmax(radii < radii.min() + 1e-6)].tolist()
