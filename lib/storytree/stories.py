"""Joins the boundary detector and the roundup classifier into one decision for each article."""

from typing import NamedTuple

import numpy as np

from storytree.boundaries import load_detector
from storytree.boundaries.cuts import Cuts, cut_stories
from storytree.model import Model
from storytree.numeric.arrays import Bools, Floats
from storytree.roundups import RoundupClassifier
from storytree.settings import Settings
from storytree.signals import Signals


class Findings(NamedTuple):
    cuts: Cuts
    boundaries: Floats  # For each sentence.
    scores: Floats
    is_roundup: Bools
    judged: Bools  # False where the models do not know the article's language.


class StoryFinder:
    def __init__(self, settings: Settings) -> None:
        detector = Model.named(settings.boundaries.model, "boundaries")
        model = Model.named(settings.roundups.model, "roundups")
        self._classifier = RoundupClassifier(model, detector)
        self._detector = load_detector(detector, settings.boundaries.device == "gpu")
        self._languages, self._settings = frozenset(model.card["languages"]), settings.roundups

    def find(self, signals: Signals) -> Findings:
        batch = signals.batch
        # A few plain words are too little to tell a language by, and are read as English.
        languages = (a.language or ("en" if a.text.isascii() else "") for a in signals.articles)
        judged = np.array([language in self._languages for language in languages])
        boundaries = self._detector.detect(signals)
        scores = self._classifier.scores(signals, boundaries)
        scores[np.diff(batch.offsets) == 1] = 0
        is_roundup = judged & (scores >= self._settings.threshold)
        cuts = cut_stories(signals, boundaries.if_roundup, is_roundup & self._settings.split)
        probabilities = boundaries.if_roundup * np.where(is_roundup, 1, scores)[batch.articles]
        probabilities[cuts.spans[cuts.offsets[:-1], 0]] = 1
        return Findings(cuts, probabilities, scores, is_roundup, judged)
