"""Trains the compact boundary detector: on synthetic roundups first, then beside real ones."""

import copy
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from storytree.boundaries.compact_network import CompactNetwork
from storytree.boundaries.features import boundary_features, network_inputs
from storytree.errors import StorytreeError
from storytree.model import Model, save_model
from storytree.numeric.arrays import Floats
from storytree.progress import tracked
from storytree.training.corpus import Example, signal_batches, start_sentences
from storytree.training.synthetic import Synthesiser
from storytree.training.torch_tools import export, optimise, standardise, weights_of

_MIN_SOURCES, _MAX_ARTICLES, _MAX_SENTENCES = 5, 80_000, 200
_UNKNOWN = -1


class Lesson(NamedTuple):
    features: list[Floats]
    targets: Floats  # For the network's two outputs: 1, 0 or _UNKNOWN.


class CompactTrainer:
    """Learns from the synthetic roundups once; `fit` then adapts a copy to real ones."""

    def __init__(self, topical: Sequence[Example], steps: int, seed: int) -> None:
        torch.manual_seed(seed)
        self._rng, self._steps = np.random.default_rng(seed), steps
        if len(topical) < _MIN_SOURCES:
            raise StorytreeError(
                "A detector learns from half of the articles that have no label, here "
                f"{len(topical)}, "
                f"and needs {_MIN_SOURCES} or more. Add a file of ordinary articles."
            )
        articles = min(10 * steps, _MAX_ARTICLES)
        synthesiser = Synthesiser(topical, seed)
        examples = [synthesiser.example() for _ in tracked(range(articles), "Building roundups")]
        self._synthetic = _lessons(examples)
        self._network = CompactNetwork()
        sample = np.concatenate([lesson.features[0] for lesson in self._synthetic[:2000]])
        standardise(self._network, sample)
        loss = self._loss(self._network, self._synthetic, 32)
        optimise(self._network, loss, steps, 4e-3, "Learning from synthetic roundups", 0.1)

    def fit(self, natural: Sequence[Example], folder: Path) -> Model:
        network = copy.deepcopy(self._network)
        marked = [example for example in natural if example.starts] * 3
        if marked:
            known = marked + [example for example in natural if not example.is_roundup]
            real = self._loss(network, _lessons(known + [example.bare() for example in known]), 8)
            synthetic = self._loss(network, self._synthetic, 24)
            steps = self._steps // 30
            optimise(
                network,
                lambda: synthetic() + 0.5 * real(),
                steps,
                1e-3,
                "Learning from real roundups",
            )
        export(network, _inputs(self._synthetic[:3]), folder / "network.onnx")
        return save_model(folder, "boundaries", "compact", weights_of(network))

    def _loss(
        self, network: CompactNetwork, lessons: Sequence[Lesson], size: int
    ) -> Callable[[], Tensor]:
        def shuffled() -> Iterator[Lesson]:
            while True:
                yield from (lessons[row] for row in self._rng.permutation(len(lessons)))

        stream = shuffled()

        def loss() -> Tensor:
            batch = list(islice(stream, size))
            logits = network(*map(torch.from_numpy, _inputs(batch)))
            wanted = torch.from_numpy(np.concatenate([lesson.targets for lesson in batch])).float()
            known = (wanted != _UNKNOWN).float()
            total = binary_cross_entropy_with_logits(logits, wanted, known, reduction="sum")
            return total / (size * 40)

        return loss


def _inputs(lessons: Sequence[Lesson]) -> list[NDArray[Any]]:
    columns = zip(*(lesson.features for lesson in lessons), strict=True)
    # torch widens half precision many times as fast as NumPy.
    features = (torch.from_numpy(np.concatenate(rows)).float().numpy() for rows in columns)
    return network_inputs(features, np.array([len(lesson.targets) for lesson in lessons]))


def _lessons(examples: Sequence[Example]) -> list[Lesson]:
    lessons = []
    for signals, batch_examples in signal_batches(examples):
        features = [torch.from_numpy(rows).half().numpy() for rows in boundary_features(signals)]
        for article, (a, b) in enumerate(pairwise(signals.batch.offsets)):
            targets = np.zeros((b - a, 2), np.float16)
            if starts := batch_examples[article].starts:
                sentences = start_sentences(signals.batch, article, starts)
                targets[sentences, 0] = targets[sentences[1:], 1] = 1
            else:
                targets[:, 0] = _UNKNOWN
            own = [rows[a:b][:_MAX_SENTENCES] for rows in features]
            lessons.append(Lesson(own, targets[:_MAX_SENTENCES]))
    return lessons
