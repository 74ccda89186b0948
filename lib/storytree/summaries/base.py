"""What a summariser gets and gives."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from storytree.boundaries.cuts import Cuts
from storytree.numeric.arrays import Bools, Floats, Ints, count_in
from storytree.sentences import Batch
from storytree.settings import Settings
from storytree.signals import Signals
from storytree.trees import Forest, grow_forest
from storytree.trees.salience import SALIENT_PAIR

USUAL_SENTENCES = 3
MAX_PAPER_SENTENCES = 5


@dataclass(frozen=True)
class Stories:
    """Article `a` has the stories from `offsets[a]` to `offsets[a + 1]`."""

    signals: Signals
    offsets: Ints
    spans: Ints  # For each story, its first sentence and the one after its last.
    clutter: Bools  # For each sentence.
    forest: Forest

    @classmethod
    def grown(cls, signals: Signals, cuts: Cuts, settings: Settings) -> "Stories":
        clutter = (signals.clutter > 0) & settings.summary.skip_clutter
        embedding = signals.embedding(settings.embedder)
        return cls(
            signals, *cuts, clutter, grow_forest(embedding, cuts.spans, clutter, settings.trees)
        )

    @property
    def batch(self) -> Batch:
        return self.signals.batch

    def usual_counts(self) -> Ints:
        return np.full(len(self.spans), USUAL_SENTENCES)

    def paper_counts(self) -> Ints:
        """The paper's k: each story's number of salient pairs, from 1 to 5."""
        pairs = np.diff(count_in(self.forest.kinds == SALIENT_PAIR, self.forest.merge_offsets))
        return np.clip(pairs, 1, MAX_PAPER_SENTENCES)


class Ranking(NamedTuple):
    scores: Floats  # Stored for each sentence.
    priorities: Floats  # Within a story, the highest are taken first.


class Summariser(Protocol):
    avoids_clutter: bool

    def own_counts(self, stories: Stories) -> Ints:
        """Each story's number of sentences when the user sets no length."""

    def rank(self, stories: Stories, counts: Ints) -> Ranking:
        """Rank all sentences, such that each story's top `counts` make its best summary."""
