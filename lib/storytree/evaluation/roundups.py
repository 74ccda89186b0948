"""The Summary Articles paper's Table 2, with the default method beside its seven."""

import tempfile
from collections.abc import Iterator, Sequence
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np

from storytree.boundaries import Detector, load_detector
from storytree.errors import StorytreeError, require
from storytree.evaluation.boundaries import boundary_figures, detected
from storytree.evaluation.figure import Figure
from storytree.evaluation.segmentation import Segmentation, segmentation_scores
from storytree.model import Model
from storytree.numeric.arrays import Bools, Ints
from storytree.progress import tracked
from storytree.roundups import RoundupClassifier
from storytree.settings import Settings
from storytree.stories import StoryFinder
from storytree.training.choi import ChoiProtocol
from storytree.training.corpus import Example, grouped_folds, signal_batches
from storytree.training.recipes import DEFAULT, Corpus, train_roundups
from storytree.training.roundups import fit_roundups, roundup_features

FOLDS = 5
_RIVALS = ("bag-of-words", "sentence-similarity")  # The paper tests each method against these.


class RoundupStudy:
    """With a `trainer`, each fold gets a compact detector that has not seen its test rows."""

    def __init__(
        self, corpus: Corpus, settings: Settings, by_series: bool, seed: int, trainer: Any = None
    ) -> None:
        self._corpus, self._settings, self._seed, self._trainer = corpus, settings, seed, trainer
        self._labels = np.array([example.is_roundup for example in corpus.labelled], np.bool_)
        self._folds = grouped_folds(corpus.labelled, FOLDS, by_series)
        self._split = "series" if by_series else "row"
        for kind, name in ((True, "roundup"), (False, "topical")):
            if len(set(self._folds[self._labels == kind])) < 2:
                raise StorytreeError(
                    f"Cross-validation needs rows with the label {name} from two series or more. "
                    "Add some, or pass --folds rows."
                )
        self._scratch = tempfile.TemporaryDirectory()
        self._folder = Path(self._scratch.name)
        self._detector = load_detector(Model.named(settings.boundaries.model, "boundaries"))
        if trainer and not settings.boundaries.model:
            self._detector = load_detector(trainer.fit([], self._folder / "synthetic"))

    def figures(self, methods: Sequence[str]) -> Iterator[Figure]:
        plain = [method for method in methods if method != DEFAULT]
        rows = self._features(self._corpus.labelled, methods)
        decisions = {
            m: self._cross_validate(m, rows[m], rows[m], self._labels, self._folds) for m in plain
        }
        if DEFAULT in methods:
            decisions[DEFAULT], bare, figures = self._default()
            yield from figures
            yield from self._table(
                f"natural training, folds by {self._split}, no titles or lines", {DEFAULT: bare}
            )
        yield from self._table(f"natural training, folds by {self._split}", decisions)
        if self._corpus.for_classifier:
            yield from self._table("composite training", self._composite(methods, rows))

    def _features(self, examples: Sequence[Example], methods: Sequence[str]) -> dict[str, Any]:
        return roundup_features(examples, methods, self._detector, self._settings.embedder)

    def _cross_validate(
        self, method: str, tested: Any, taught: Any, labels: Bools, folds: Ints
    ) -> Bools:
        decisions = np.zeros(len(self._labels), np.bool_)
        for fold in np.unique(self._folds):
            train, test = np.flatnonzero(folds != fold), np.flatnonzero(self._folds == fold)
            card = {"detector": self._detector.model.digest}
            model = fit_roundups(
                method,
                taught[train],
                labels[train],
                self._folder / method,
                self._seed,
                None,
                **card,
            )
            decisions[test] = (
                RoundupClassifier(model, self._detector.model).score_rows(tested[test]) >= 0.5
            )
        return decisions

    def _composite(self, methods: Sequence[str], tested: dict[str, Any]) -> dict[str, Bools]:
        """Trained on as many rows again: half synthetic roundups, half ordinary articles."""
        language = self._corpus.labelled[0].article.language
        pool = [e for e in self._corpus.for_classifier if e.article.language == language]
        pool = sorted(
            pool or self._corpus.for_classifier, key=lambda example: example.bucket(1_000_003)
        )
        half, protocol = min(len(self._labels) // 2, len(pool)), ChoiProtocol(pool)
        examples = [*(protocol.roundup(f"{self._seed} {row}") for row in range(half)), *pool[:half]]
        rows, labels = self._features(examples, methods), np.arange(2 * half) < half
        folds = np.arange(2 * half) % FOLDS
        return {m: self._cross_validate(m, tested[m], rows[m], labels, folds) for m in methods}

    def _default(self) -> tuple[Bools, Bools, list[Figure]]:
        """The whole default recipe on each fold: decisions with and without layout, and cuts."""
        decisions = np.zeros((2, len(self._labels)), np.bool_)
        cuts: dict[str, list[Segmentation]] = {"every roundup cut": [], "cut if recognised": []}
        by_fold: list[Figure] = []
        for fold in tracked(np.unique(self._folds), "Cross-validating"):
            rows = self._folds == fold
            train, test = (list(compress(self._corpus.labelled, own)) for own in (~rows, rows))
            detector: Detector = self._detector
            if self._trainer:
                detector = load_detector(self._trainer.fit(train, self._folder / "detector"))
            model = train_roundups(
                self._corpus._replace(labelled=train),
                DEFAULT,
                detector,
                self._settings.embedder,
                self._folder / DEFAULT,
                self._seed,
            )
            paths = {
                "boundaries.model": str(detector.model.folder),
                "roundups.model": str(model.folder),
            }
            finder = StoryFinder(self._settings.changed(paths))
            found = decisions[0, rows] = recognised(test, finder)
            decisions[1, rows] = recognised([e.bare() for e in test], finder)
            marked = [example for example in test if example.starts]
            wanted = [
                bool(flag) for flag, example in zip(found, test, strict=True) if example.starts
            ]
            own = detected(marked, detector, wanted)
            cuts["every roundup cut"] += detected(marked, detector)
            cuts["cut if recognised"] += own
            f1s = {
                "as given": _f1(found, self._labels[rows]),
                "no titles or lines": _f1(decisions[1, rows], self._labels[rows]),
            }
            f1s |= {"story starts": segmentation_scores(own)["f1"] / 100} if own else {}
            by_fold += [
                Figure("F1 of the default", f"fold {fold + 1}", name, f1, len(test))
                for name, f1 in f1s.items()
            ]
        setup = f"story starts, folds by {self._split}"
        pooled = [f for name, own in cuts.items() for f in boundary_figures(setup, name, own)]
        return decisions[0], decisions[1], by_fold + pooled

    def _table(self, setup: str, decisions: dict[str, Bools]) -> Iterator[Figure]:
        labels = self._labels
        for method, found in decisions.items():
            hits = (found & labels).sum()
            values = {
                "precision": hits / max(found.sum(), 1),
                "recall": hits / labels.sum(),
                "f1": _f1(found, labels),
            }
            for rival in _RIVALS:
                if rival in decisions and rival != method:
                    values[f"p against {rival}"] = mcnemar(
                        found == labels, decisions[rival] == labels
                    )
            yield from (
                Figure(setup, method, name, float(v), len(labels)) for name, v in values.items()
            )


def _f1(found: Bools, labels: Bools) -> float:
    return float(2 * (found & labels).sum() / max(found.sum() + labels.sum(), 1))


def mcnemar(one_is_right: Bools, other_is_right: Bools) -> float:
    """The exact two-sided p-value that two classifiers are right equally often."""
    differ = one_is_right != other_is_right
    test = require("scipy.stats", "evaluate").binomtest
    return (
        float(test(int(one_is_right[differ].sum()), int(differ.sum())).pvalue)
        if differ.any()
        else 1.0
    )


def recognised(examples: Sequence[Example], finder: StoryFinder) -> Bools:
    return np.concatenate(
        [finder.find(signals).is_roundup for signals, _ in signal_batches(examples)]
    )


def false_alarms(held_out: Sequence[Example], settings: Settings) -> Iterator[Figure]:
    """The share of each file's ordinary articles that the configured models flag."""
    finder = StoryFinder(settings)
    for source in sorted({example.source for example in held_out}):
        flagged = recognised([example for example in held_out if example.source == source], finder)
        yield Figure(
            "held-out ordinary articles",
            source,
            "flagged, %",
            100 * float(flagged.mean()),
            len(flagged),
        )
