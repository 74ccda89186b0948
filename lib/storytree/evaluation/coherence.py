"""Checks that `coherence` ranks real articles above mixtures of unrelated sentences."""

import random
from collections.abc import Iterator, Sequence

import numpy as np

from storytree.evaluation.figure import Figure
from storytree.pipeline import pipeline_for
from storytree.settings import Settings
from storytree.training.corpus import Example

MIN_SENTENCES, _MIN_ARTICLES = 4, 10


def coherence_figures(examples: Sequence[Example], settings: Settings) -> Iterator[Figure]:
    """For each language, the AUC against mixtures of as many sentences as the real articles."""
    rng, pipeline = random.Random(settings.summary.seed), pipeline_for(settings)
    for language in sorted({example.article.language or "" for example in examples} - {""}):
        texts = [e.article.text for e in examples if e.article.language == language]
        rows = pipeline.analyze(texts, None, [language] * len(texts), stored=True)
        real = [
            (
                row["coherence"],
                [row["text"][s["start_char"] : s["end_char"]] for s in row["sentences"]],
            )
            for row in rows.select(["text", "sentences", "coherence"]).to_pylist()
            if row["coherence"] is not None and len(row["sentences"]) >= MIN_SENTENCES
        ]
        if len(real) < _MIN_ARTICLES:
            continue
        # One sentence from each of different articles, as far as there are enough.
        donors = (rng.sample(real, min(len(own), len(real))) for _, own in real)
        mixtures = ["\n".join(rng.choice(sentences) for _, sentences in own) for own in donors]
        mixed = np.sort(
            pipeline.analyze(mixtures, None, [language] * len(real), stored=True)["coherence"]
        )
        scores = [score for score, _ in real]
        below = np.searchsorted(mixed, scores, "left") + np.searchsorted(mixed, scores, "right")
        yield Figure(
            "real against mixed", language, "auc", float(below.mean() / 2 / len(mixed)), len(real)
        )
