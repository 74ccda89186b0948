"""Measures boundary detectors on texts whose story starts are known."""

from collections.abc import Sequence

import numpy as np

from storytree.boundaries import Detector
from storytree.boundaries.cuts import cut_stories
from storytree.errors import require
from storytree.evaluation.figure import Figure
from storytree.evaluation.segmentation import Segmentation, segmentation_scores
from storytree.numeric.arrays import Ints, offsets_of
from storytree.sentences import Batch
from storytree.text.languages import stop_words
from storytree.training.corpus import Example, signal_batches


def detected(
    examples: Sequence[Example], detector: Detector, cut: Sequence[bool] | None = None
) -> list[Segmentation]:
    """The examples as the detector cuts them: all of them, or those that `cut` marks."""
    found: list[Segmentation] = []
    for signals, own in signal_batches(examples):
        batch, probabilities = signals.batch, detector.detect(signals).if_roundup
        wanted = np.array([True] * len(own) if cut is None else cut[len(found) :][: len(own)])
        cuts = cut_stories(signals, probabilities, wanted)
        starts = np.split(batch.spans[cuts.spans[:, 0], 0], cuts.offsets[1:-1])
        for article, example in enumerate(own):
            units = _units(batch, article, example)
            found.append(
                Segmentation(
                    len(units), _nearest(units, example.starts), _nearest(units, starts[article])
                )
            )
    return found


def text_tiled(examples: Sequence[Example]) -> list[Segmentation]:
    """By NLTK's TextTiling with its defaults, which may cut between any two sentences."""
    tiler = require("nltk.tokenize", "evaluate").TextTilingTokenizer(stopwords=stop_words("en"))
    found = []
    for signals, own in signal_batches(examples):
        for article, example in enumerate(own):
            units = _units(signals.batch, article, example)
            spans = zip(units, [*units[1:], None], strict=True)
            lines = [" ".join(example.article.text[a:b].split()) + "\n\n" for a, b in spans]
            try:
                tiles = tiler.tokenize("".join(lines))
            except (ValueError, IndexError):  # It refuses a short text.
                tiles = [""]
            predicted = _nearest(
                offsets_of(list(map(len, lines)))[:-1], offsets_of(list(map(len, tiles)))[:-1]
            )
            found.append(Segmentation(len(units), _nearest(units, example.starts), predicted))
    return found


def boundary_figures(setup: str, method: str, found: Sequence[Segmentation]) -> list[Figure]:
    scores = segmentation_scores(found) if found else {}
    return [Figure(setup, method, metric, value, len(found)) for metric, value in scores.items()]


def _units(batch: Batch, article: int, example: Example) -> Ints:
    """Where the sentences begin: a benchmark's own, if it gives them."""
    own = batch.spans[batch.offsets[article] : batch.offsets[article + 1], 0]
    return np.array(example.units) if example.units else own


def _nearest(units: Ints, starts: Sequence[int] | Ints | None) -> Ints:
    return np.unique(np.searchsorted((units[:-1] + units[1:]) / 2, np.array(starts)))
