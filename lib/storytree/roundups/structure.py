"""The Summary Articles paper's structural features: of boundaries, and of clusters of words."""

import warnings
from collections.abc import Callable
from itertools import pairwise

import numpy as np

from storytree.boundaries import Boundaries
from storytree.boundaries.passages import passages_of
from storytree.errors import require
from storytree.numeric.arrays import Floats, Ints, spread
from storytree.roundups.clusters import calinski_harabasz, silhouette
from storytree.settings import EmbedderSettings
from storytree.signals import Signals

IMAGE_SIZE = 40
THRESHOLD = 0.5
_MAX_WORDS = 2000  # The silhouette compares all pairs, so a longer article is sampled evenly.


def _by_article(signals: Signals, boundaries: Boundaries) -> list[Floats]:
    """For each sentence, the probability that a story ends with it, as the paper has it."""
    spans = pairwise(signals.batch.offsets)
    return [np.append(boundaries.if_roundup[a + 1 : b], np.float32(0)) for a, b in spans]


def boundary_image(signals: Signals, boundaries: Boundaries, _: EmbedderSettings) -> Floats:
    image = require("PIL.Image", "paper")
    strips = (image.fromarray(ends[None]) for ends in _by_article(signals, boundaries))
    return np.concatenate(
        [strip.resize((IMAGE_SIZE, 1), image.Resampling.BICUBIC) for strip in strips]
    )


def average_probability(signals: Signals, boundaries: Boundaries, _: EmbedderSettings) -> Floats:
    articles = _by_article(signals, boundaries)
    return np.array([(ends.mean(), (ends >= THRESHOLD).mean()) for ends in articles], np.float64)


def linear_clusters(signals: Signals, boundaries: Boundaries, embedder: EmbedderSettings) -> Floats:
    return _cluster_scores(signals, boundaries, embedder, lambda words, segments: segments)


def k_means_clusters(
    signals: Signals, boundaries: Boundaries, embedder: EmbedderSettings
) -> Floats:
    def k_means(words: Floats, segments: Ints) -> Ints:
        learner = require("sklearn.cluster", "paper").KMeans(
            len(np.unique(segments)), random_state=0
        )
        with warnings.catch_warnings(action="ignore"):  # Fewer distinct words than clusters.
            labels: Ints = learner.fit_predict(words)
        return labels

    return _cluster_scores(signals, boundaries, embedder, k_means)


def _cluster_scores(
    signals: Signals,
    boundaries: Boundaries,
    embedder: EmbedderSettings,
    cluster: Callable[[Floats, Ints], Ints],
) -> Floats:
    """Silhouette, log Calinski-Harabasz, and clusters for each sentence."""
    passages = passages_of(signals, embedder)
    opened = np.cumsum(boundaries.if_roundup >= THRESHOLD)
    word_segments = spread(opened[passages.sentences], passages.word_offsets)
    rows = np.zeros((len(signals.batch), 3))
    for article, (a, b) in enumerate(pairwise(passages.word_offsets[passages.offsets])):
        sample = slice(a, b, (b - a) // _MAX_WORDS + 1)
        words, labels = passages.table[passages.rows[sample]], word_segments[sample]
        if len(labels) and labels[0] != labels[-1]:
            labels = cluster(words, labels)
        names, labels = np.unique(labels, return_inverse=True)
        if 1 < len(names) < len(words):
            rows[article, 0] = silhouette(words, labels)
            rows[article, 1] = np.log1p(calinski_harabasz(words, labels))
        rows[article, 2] = len(names)
    rows[:, 2] /= np.diff(signals.batch.offsets)
    return rows
