"""Articles get the probability that they are roundups."""

from collections.abc import Callable
from importlib import import_module
from typing import Any, Literal, NamedTuple

import numpy as np

from storytree.boundaries import Boundaries
from storytree.errors import StorytreeError
from storytree.model import Model
from storytree.numeric.arrays import Floats, logistic
from storytree.settings import EmbedderSettings
from storytree.signals import Signals

# Gives one row for each article: an array, or a SciPy sparse one.
Features = Callable[[Signals, Boundaries, EmbedderSettings], Any]


class Method(NamedTuple):
    module: str
    function: str
    learner: Literal["logistic", "svm", "bayes", "cnn"]
    reads_boundaries: bool = True

    @property
    def features(self) -> Features:
        features: Features = getattr(import_module(f"{__name__}.{self.module}"), self.function)
        return features


METHODS = {
    "statistics": Method("statistics", "story_statistics", "logistic"),
    "image": Method("structure", "boundary_image", "cnn"),
    "average-probability": Method("structure", "average_probability", "svm"),
    "linear-clusters": Method("structure", "linear_clusters", "svm"),
    "k-means-clusters": Method("structure", "k_means_clusters", "svm"),
    "aggregated-embeddings": Method("baselines", "aggregated_embeddings", "logistic", False),
    "sentence-similarity": Method("baselines", "sentence_similarity", "svm", False),
    "bag-of-words": Method("baselines", "bag_of_words", "bayes", False),
}


class RoundupClassifier:
    def __init__(self, model: Model, detector: Model) -> None:
        self.model, self._method = model, METHODS[model.method]
        if self._method.reads_boundaries and model.card["detector"] != detector.digest:
            raise StorytreeError(
                f"The roundup model {model.folder} learnt from another boundary model than "
                f"{detector.folder}. Run `storytree train roundups` with this boundaries.model, "
                "and set roundups.model to the result."
            )
        self._features, self._embedder = self._method.features, model.embedder
        self._network = model.network() if self._method.learner == "cnn" else None

    def scores(self, signals: Signals, boundaries: Boundaries) -> Floats:
        return self.score_rows(self._features(signals, boundaries, self._embedder))

    def score_rows(self, rows: Any) -> Floats:
        weights = self.model.weights
        if self._network:
            logits = [self._network.run(row[None]) for row in rows]
            return logistic(np.concatenate(logits))
        if self._method.learner == "svm":
            gaps = ((rows[:, None] - weights["support"]) * weights["scale"]) ** 2
            rows = np.exp(-gaps.sum(2))
        return logistic(rows @ weights["weights"] + weights["bias"])
