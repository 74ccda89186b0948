"""Fits the `coverage` summariser to articles and their reference summaries."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from storytree.errors import StorytreeError
from storytree.model import Model, save_model
from storytree.numeric.arrays import Bools, Floats, Hashes, Ints
from storytree.signals import Signals
from storytree.summaries.coverage.network import RowNetwork
from storytree.summaries.coverage.priors import MIN_ARTICLES, prior_columns
from storytree.summaries.coverage.search import REPEATS
from storytree.summaries.coverage.sentence_features import sentence_features
from storytree.summaries.coverage.stem_features import FIRST_PLACE, PRIORS, USES, stem_features
from storytree.summaries.coverage.stems import Stems, story_stems
from storytree.text.lexicon import stem_keys
from storytree.training.corpus import Example, rarity, signal_batches
from storytree.training.torch_tools import export, optimise, standardise

MIN_EXAMPLES = 20
_FORGOTTEN = 0.1  # The share of rows shown without priors, as a new language's are.


class Lesson(NamedTuple):
    signals: Signals
    spans: Ints
    stems: Stems
    rows: Floats  # For each stem, with its priors at zero.
    keys: Hashes  # For each stem.
    uses: Ints  # For each stem, how often the reference has it.
    shares: Floats  # For each sentence, the shares of its word pairs and words in the reference.


def train_coverage(examples: Sequence[Example], folder: Path, seed: int = 0) -> Model:
    """Examples of a rare `topic` weigh more, so that a small outlet is not drowned out."""
    examples = [example for example in examples if example.reference.strip()]
    if len(examples) < MIN_EXAMPLES:
        raise StorytreeError(
            f"Only {len(examples)} articles have a text and a reference summary. "
            f"Give at least {MIN_EXAMPLES}, and better some thousands."
        )
    torch.manual_seed(seed)
    weights = rarity([example.topic for example in examples])
    lessons = [_lesson(signals, batch) for signals, batch in signal_batches(examples)]
    rows = np.concatenate([lesson.rows for lesson in lessons])
    uses = np.concatenate([lesson.uses for lesson in lessons])
    table = _add_priors(rows, np.concatenate([lesson.keys for lesson in lessons]), uses > 0)
    known = np.random.default_rng(seed).random(len(rows)) > _FORGOTTEN
    shown = rows.copy()
    shown[:, -PRIORS:] *= known[:, None]
    importance = weights.repeat(np.concatenate([np.diff(one.stems.offsets) for one in lessons]))
    stem_network = _fit(shown, uses[:, None] > np.arange(REPEATS), importance, 48, 6, 2048)

    features, done = [], 0
    for signals, spans, stems, *_ in lessons:
        with torch.no_grad():
            chances = stem_network(
                torch.from_numpy(rows[done : done + len(stems.first_words)])
            ).numpy()
        features.append(sentence_features(signals, spans, stems, chances))
        done += len(stems.first_words)
    sentences = np.concatenate(features)
    importance = weights.repeat(np.concatenate([np.diff(one.spans)[:, 0] for one in lessons]))
    shares = np.concatenate([lesson.shares for lesson in lessons])
    sentence_network = _fit(sentences, shares, importance, 32, 8, 512)

    export(stem_network, [rows[:2]], folder / "stems.onnx")
    export(sentence_network, [sentences[:2]], folder / "sentences.onnx")
    return save_model(folder, "summaries", "coverage", table)


def _lesson(signals: Signals, examples: Sequence[Example]) -> Lesson:
    batch = signals.batch
    spans = np.stack([batch.offsets[:-1], batch.offsets[1:]], 1)
    stems, lexicon = story_stems(signals, spans), batch.tokens.lexicon
    references = lexicon.tokenise(
        [example.reference for example in examples], batch.tokens.languages
    )
    keys, wanted = batch.stem_keys, references.per_word(stem_keys)
    uses, hits = np.zeros(len(stems.first_words), np.int64), np.zeros((len(keys), 2), np.float32)
    for article, (a, b) in enumerate(pairwise(batch.word_offsets[batch.offsets])):
        own = keys[a:b]
        reference = wanted[references.word_offsets[article] : references.word_offsets[article + 1]]
        ordered = np.sort(reference)
        counts = np.searchsorted(ordered, own, "right") - np.searchsorted(ordered, own)
        uses[stems.of_word[a:b]] = counts
        hits[a + 1 : b, 0] = np.isin(own[:-1] * 3 + own[1:], reference[:-1] * 3 + reference[1:])
        hits[a:b, 1] = counts > 0
    hits[batch.word_offsets[:-1], 0] = 0
    shares = np.add.reduceat(hits, batch.word_offsets[:-1]) / np.diff(batch.word_offsets)[:, None]
    rows = stem_features(signals, spans, stems, np.zeros((len(lexicon), PRIORS), np.float32))
    return Lesson(signals, spans, stems, rows, keys[stems.first_words], uses, shares)


def _add_priors(rows: Floats, keys: Hashes, hits: Bools) -> dict[str, Floats | Hashes]:
    """Fill in each row's priors from the other articles, and return the table for new ones."""
    # A stem's expected hits are those of stems that are as frequent, and as early, in their text.
    _, likes = np.unique(
        np.round(rows[:, USES] * 10) * 100 + np.round(rows[:, FIRST_PLACE] * 3), return_inverse=True
    )
    expected = (np.bincount(likes, hits) / np.bincount(likes))[likes]
    own = np.stack([np.ones(len(keys)), hits, expected], 1)
    distinct, index = np.unique(keys, return_inverse=True)
    tallies = np.stack([np.bincount(index, column) for column in own.T], 1, dtype=np.float64)
    rows[:, -PRIORS:] = prior_columns(tallies[index] - own)
    kept = tallies[:, 0] >= min(MIN_ARTICLES, tallies[:, 0].max())
    return {"keys": distinct[kept], "priors": prior_columns(tallies[kept]).astype(np.float16)}


def _fit(
    rows: Floats, targets: Floats | Bools, importance: Floats, hidden: int, passes: int, size: int
) -> nn.Module:
    network = RowNetwork(rows.shape[1], hidden, targets.shape[1])
    standardise(network, rows[:: len(rows) // 100_000 + 1])
    inputs, wanted = torch.from_numpy(rows), torch.from_numpy(targets.astype(np.float32))
    odds = torch.from_numpy(np.cumsum(importance) / importance.sum())

    def loss() -> Tensor:
        batch = torch.searchsorted(odds, torch.rand(size, dtype=odds.dtype) * odds[-1])
        return nn.functional.binary_cross_entropy_with_logits(network(inputs[batch]), wanted[batch])

    optimise(network, loss, max(150, passes * len(rows) // size), 8e-3, "Training the summariser")
    return nn.Sequential(network, nn.Sigmoid()).eval()
