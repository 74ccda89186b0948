"""Fits the roundup classifiers, and stores each as plain arrays that need no scikit-learn."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from storytree.boundaries import Detector
from storytree.errors import StorytreeError, require
from storytree.model import Model, save_model
from storytree.numeric.arrays import Bools, Floats
from storytree.roundups import METHODS
from storytree.settings import EmbedderSettings
from storytree.training.corpus import Example, signal_batches

Weights = dict[str, Any]


def roundup_features(
    examples: Sequence[Example],
    methods: Sequence[str],
    detector: Detector,
    embedder: EmbedderSettings,
) -> dict[str, Any]:
    """Each method's rows for these examples."""
    parts: dict[str, list[Any]] = {method: [] for method in methods}
    for signals, _ in signal_batches(examples):
        boundaries = detector.detect(signals)
        for method in methods:
            parts[method].append(METHODS[method].features(signals, boundaries, embedder))
    stack = require("scipy.sparse", "train").vstack
    return {
        method: np.concatenate(rows) if isinstance(rows[0], np.ndarray) else stack(rows).tocsr()
        for method, rows in parts.items()
    }


def fit_roundups(
    method: str,
    rows: Any,
    labels: Bools,
    folder: Path,
    seed: int,
    importance: Floats | None = None,
    **card: Any,
) -> Model:
    if len(set(labels.tolist())) < 2:
        raise StorytreeError(
            "Training needs both kinds of article, and these have one. "
            "Give a `label` column with the values roundup and topical."
        )
    match METHODS[method].learner:
        case "logistic":
            weights = _logistic(rows, labels, importance)
        case "svm":
            weights = _svm(rows, labels)
        case "bayes":
            weights = _bayes(rows, labels)
        case "cnn":
            weights = _cnn(rows, labels, folder, seed)
    return save_model(folder, "roundups", method, weights, **card)


def _logistic(rows: Floats, labels: Bools, importance: Floats | None = None) -> Weights:
    mean, scale = rows.mean(0), 1 / (rows.std(0) + 1e-3)
    learner = require("sklearn.linear_model", "train").LogisticRegression(C=0.1, max_iter=1000)
    learner.fit((rows - mean) * scale, labels, importance)
    weights = learner.coef_[0] * scale
    return {"weights": weights, "bias": learner.intercept_ - weights @ mean}


def _svm(rows: Floats, labels: Bools) -> Weights:
    """An RBF machine. Its margin, doubled, serves as the logit, so that its decisions stand."""
    scale = 1 / ((rows.std(0) + 1e-9) * np.sqrt(rows.shape[1]))
    learner = require("sklearn.svm", "train").SVC(gamma=1).fit(rows * scale, labels)
    margin = {"weights": 2 * learner.dual_coef_[0], "bias": 2 * learner.intercept_}
    return {"support": rows[learner.support_], "scale": scale, **margin}


def _bayes(rows: Any, labels: Bools) -> Weights:
    seen = np.flatnonzero(rows.sum(0))
    learner = require("sklearn.naive_bayes", "train").MultinomialNB().fit(rows[:, seen], labels)
    weights = np.zeros(rows.shape[1], np.float32)
    weights[seen] = np.diff(learner.feature_log_prob_, axis=0)[0]
    return {"weights": weights, "bias": np.diff(learner.class_log_prior_)}


def _cnn(rows: Floats, labels: Bools, folder: Path, seed: int) -> Weights:
    torch = require("torch", "train")
    from storytree.roundups.image_network import image_network
    from storytree.training.torch_tools import export, optimise, weights_of

    torch.manual_seed(seed)
    network, images, targets = image_network(), torch.tensor(rows), torch.tensor(labels).float()

    def loss() -> Any:
        batch = torch.randint(len(images), (64,))
        logits = network(images[batch])
        return torch.nn.functional.binary_cross_entropy_with_logits(logits, targets[batch])

    optimise(network, loss, 400, 3e-3, "Training the CNN")
    export(network, [rows[:2]], folder / "network.onnx")
    return weights_of(network)
