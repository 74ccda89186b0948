"""Vectors are not stored. They are computed again, and trusted if they give the stored trees."""

import numpy as np

from storytree.boundaries.cuts import Cuts
from storytree.errors import StorytreeError, UnusableArticleError
from storytree.numeric.arrays import Floats
from storytree.pictures.result import Result
from storytree.pictures.tree import Picks
from storytree.sentences import Reader
from storytree.settings import Method, Settings, SummarySettings
from storytree.signals import Signals
from storytree.summaries import Stories, make_summariser
from storytree.summaries.length import summarise
from storytree.text.intake import Article
from storytree.trees import ROLES
from storytree.trees.salience import IRRELEVANT


def regrow(result: Result, settings: Settings) -> Stories | None:
    """The result's stories with their vectors, or None if these settings give other trees."""
    spans = np.array([(story.sentences.start, story.sentences.stop) for story in result.stories])
    try:
        signals = Signals([Article(result.text, "", result.language)], Reader(settings.sentences))
        if signals.batch.spans.tolist() != [[s.start, s.end] for s in result.sentences]:
            return None
        stories = Stories.grown(signals, Cuts(np.array([0, len(spans)]), spans), settings)
    except StorytreeError:  # The vectors' file or package is not on this machine.
        return None
    forest = stories.forest
    merges = [merge for story in result.stories if story.tree for merge in story.tree.merges]
    is_same = (
        [ROLES[role] for role in forest.roles] == [s.role for s in result.sentences]
        and forest.links.tolist() == [[merge.a, merge.b] for merge in merges]
        and np.allclose(forest.distances, [merge.distance for merge in merges], atol=1e-4)
    )
    return stories if is_same else None


def picks_of(stories: Stories) -> Picks:
    return Picks(_chosen(stories, "salient-stl"), _chosen(stories, "k-center"))


def leaf_vectors(stories: Stories) -> list[Floats]:
    vectors, is_leaf = stories.forest.vectors, stories.forest.roles <= IRRELEVANT
    return [vectors[first:stop][is_leaf[first:stop]] for first, stop in stories.spans]


def _chosen(stories: Stories, method: Method) -> frozenset[int] | None:
    settings = SummarySettings(method=method)
    try:
        summaries = summarise(stories, make_summariser(settings), settings)
    except UnusableArticleError:  # Exact k-center ran out of steps.
        return None
    return frozenset(np.flatnonzero(summaries.in_story).tolist())
