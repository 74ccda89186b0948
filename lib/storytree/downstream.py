"""A classifier of users' own labels. It reads stored results, and never the text again."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from storytree.errors import StorytreeError, require
from storytree.model import Model, save_model
from storytree.numeric.arrays import (
    Floats,
    Hashes,
    Ints,
    count_in,
    normalise,
    offsets_of,
    spread,
)
from storytree.numeric.hashing import find_sorted
from storytree.sentences import Reader
from storytree.signals import Signals
from storytree.text.intake import Article, in_batches

MAX_LABELS = 200
_MAX_STEMS = 50_000


class Features(NamedTuple):
    """Article `a` has the stems from `offsets[a]` to `offsets[a + 1]`."""

    dense: Floats
    keys: Hashes
    offsets: Ints

    def weights(self) -> Floats:
        return spread(1 / np.sqrt(np.diff(self.offsets) + 1), self.offsets)


def features_of(rows: pa.Table | pa.RecordBatch, reader: Reader) -> Features:
    """From the columns title, summary, language, roundup_score, coherence, stories and sentences.

    The last two hold counts.
    """
    columns = (rows[name].to_pylist() for name in ("title", "summary", "language"))
    articles = (
        Article(f"{title or ''}\n\n{summary}", "", language)
        for title, summary, language in zip(*columns, strict=True)
    )
    vectors, keys, sizes = [], [], []
    for part in in_batches(articles):
        signals = Signals(part, reader)
        batch = signals.batch
        vectors.append(normalise(np.add.reduceat(signals.embedding().vectors, batch.offsets[:-1])))
        keys.append(batch.stem_keys[batch.content_words])
        sizes.append(np.diff(batch.content_offsets[batch.offsets]))
    shares = [rows[name].fill_null(0).to_numpy() for name in ("roundup_score", "coherence")]
    counts = [np.log(rows[name].to_numpy()) / 4 for name in ("stories", "sentences")]
    dense = np.column_stack([np.concatenate(vectors), *shares, *counts])
    return Features(dense, np.concatenate(keys), offsets_of(np.concatenate(sizes)))


class Classifier:
    def __init__(self, model: Model) -> None:
        self.labels: list[str] = model.card["labels"]
        self._weights, self._reader = model.weights, Reader()

    def probabilities(self, rows: pa.Table | pa.RecordBatch) -> Floats:
        """Articles by labels."""
        weights, features = self._weights, features_of(rows, self._reader)
        places, known = find_sorted(weights["keys"], features.keys)
        logits = features.dense @ weights["dense"] + weights["bias"]
        owners = spread(np.arange(len(logits)), features.offsets)
        np.add.at(
            logits, owners[known], weights["stems"][places[known]] * features.weights()[known, None]
        )
        odds = np.exp(logits - logits.max(1, keepdims=True))
        probabilities: Floats = odds / odds.sum(1, keepdims=True)
        return probabilities


def train_classifier(rows: pa.Table, folder: Path) -> Model:
    """Multinomial logistic regression on the rows' `label`."""
    labels, targets = np.unique(rows["label"].to_pylist(), return_inverse=True)
    if not 2 <= len(labels) <= MAX_LABELS:
        raise StorytreeError(
            f"The stored articles have {len(labels):,} different labels, and a classifier needs "
            f"2 to {MAX_LABELS}. Check the label column, and that its ids are those in `articles`."
        )
    sparse, features = require("scipy.sparse", "train"), features_of(rows, Reader())
    keys, uses = np.unique(np.append(features.keys, np.uint64(0)), return_counts=True)
    keys = keys[np.sort(np.argsort(-uses, kind="stable")[:_MAX_STEMS])]
    places, known = find_sorted(keys, features.keys)
    stems = sparse.csr_array(
        (features.weights()[known], places[known], count_in(known, features.offsets)),
        (len(rows), len(keys)),
    )
    # With so many weights, the default solver takes four times as long to the same optimum.
    learner = require("sklearn.linear_model", "train").LogisticRegression(C=5, solver="newton-cg")
    learner.fit(sparse.hstack([sparse.csr_array(features.dense), stems]).tocsr(), targets)
    # For two labels, scikit-learn keeps only the second's weights.
    weights = np.pad(
        np.column_stack([learner.intercept_, learner.coef_]), ((int(len(labels) == 2), 0), (0, 0))
    ).T
    bias, dense, by_stem = np.split(weights.astype(np.float32), [1, 1 + features.dense.shape[1]])
    arrays = {"bias": bias, "dense": dense, "stems": by_stem, "keys": keys}
    return save_model(folder, "classifier", "logistic", arrays, labels=labels.tolist())


def trial_accuracy(rows: pa.Table) -> tuple[int, float]:
    """The number of rows that a trial model did not see, if any, and its share of them right."""
    held_out = rows["tenth"].to_numpy() < 2
    rest, test = rows.filter(~held_out), rows.filter(held_out)
    if not len(test) or len(rest["label"].unique()) < 2:
        return 0, 0
    with TemporaryDirectory() as scratch:
        trial = Classifier(train_classifier(rest, Path(scratch)))
    chosen = np.take(trial.labels, trial.probabilities(test).argmax(1))
    return len(test), float(np.mean(chosen == test["label"].to_pylist()))
