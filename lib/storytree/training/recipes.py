"""Which articles teach which model. An ordinary article's id decides, so no split ever leaks."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from storytree.boundaries import Detector
from storytree.model import Model
from storytree.numeric.arrays import Bools, Floats
from storytree.settings import EmbedderSettings
from storytree.training.corpus import Example, rarity
from storytree.training.roundups import fit_roundups, roundup_features
from storytree.training.synthetic import Synthesiser

DEFAULT = "statistics"
_SYNTHETIC = 3000
_ORDINARY_WEIGHT, _SYNTHETIC_WEIGHT = 0.3, 0.02
_MIN_FOR_LANGUAGE = 100


class Corpus(NamedTuple):
    """Labelled examples, and ordinary articles: half, a fifth and three tenths of them."""

    labelled: list[Example]
    for_detector: list[Example]
    for_classifier: list[Example]
    held_out: list[Example]

    @classmethod
    def of(cls, examples: Sequence[Example]) -> "Corpus":
        corpus = cls([], [], [], [])
        for example in examples:
            tenth = example.bucket(10)
            corpus[0 if example.labelled else 1 + (tenth >= 5) + (tenth >= 7)].append(example)
        return corpus

    def detector_sources(self) -> list[Example]:
        return self.for_detector or [e for e in self.labelled if not e.is_roundup]


class Curriculum(NamedTuple):
    examples: list[Example]
    importance: Floats

    @property
    def labels(self) -> Bools:
        return np.array([example.is_roundup for example in self.examples])


def curriculum(
    method: str, labelled: Sequence[Example], ordinary: Sequence[Example], seed: int
) -> Curriculum:
    """The paper's methods learn from the labelled examples alone, as in the paper.

    The default also sees them without titles and lines, and sees what a real feed mostly holds.
    """
    lessons = [(example, 1.0) for example in labelled]
    if method == DEFAULT:
        lessons += [(example.bare(), 1.0) for example in labelled]
    if method == DEFAULT and ordinary:
        rarities = rarity([example.source for example in ordinary])
        lessons += zip(ordinary, _ORDINARY_WEIGHT * rarities, strict=True)
        synthesiser = Synthesiser(ordinary, seed)
        made = [synthesiser.example() for _ in range(min(_SYNTHETIC, len(ordinary)))]
        lessons += [(e, _SYNTHETIC_WEIGHT if e.is_roundup else _ORDINARY_WEIGHT) for e in made]
    return Curriculum([example for example, _ in lessons], np.array([w for _, w in lessons]))


def train_roundups(
    corpus: Corpus,
    method: str,
    detector: Detector,
    embedder: EmbedderSettings,
    folder: Path,
    seed: int,
) -> Model:
    lessons = curriculum(method, corpus.labelled, corpus.for_classifier, seed)
    rows = roundup_features(lessons.examples, [method], detector, embedder)[method]
    card = roundup_card(lessons.examples, detector, embedder)
    return fit_roundups(method, rows, lessons.labels, folder, seed, lessons.importance, **card)


def roundup_card(
    examples: Sequence[Example], detector: Detector, embedder: EmbedderSettings
) -> dict[str, Any]:
    """The model judges the languages that it has seen enough of."""
    languages, counts = np.unique(
        [e.article.language or "en" for e in examples], return_counts=True
    )
    return {
        "detector": detector.model.digest,
        "embedder": embedder.model_dump(exclude_defaults=True),
        "languages": languages[counts >= min(_MIN_FOR_LANGUAGE, counts.max())].tolist(),
    }
