"""Cuts a roundup into its stories, given the probability that one starts at each sentence."""

from typing import NamedTuple

import numpy as np

from storytree.numeric.arrays import Bools, Floats, Ints
from storytree.numeric.jit import compiled
from storytree.sentences.clutter import HEADING
from storytree.signals import Signals

# A roundup has two stories at least, so the bar drops until there are.
_THRESHOLDS = (0.33, 0.2, 0.1)
_STORY_WORDS = 6  # A part with less news than this is a heading, an advert or a sign-off.
_PREAMBLE_WORDS = 60  # An opening part with more news is a story, whatever the detector says.


class Cuts(NamedTuple):
    """Article `a` has the stories from `offsets[a]` to `offsets[a + 1]`: always at least one."""

    offsets: Ints
    spans: Ints  # For each story, its first sentence and the one after its last.


def cut_stories(signals: Signals, probabilities: Floats, wanted: Bools) -> Cuts:
    """The stories of the `wanted` articles. Any other article is one story."""
    batch = signals.batch
    lengths = np.diff(batch.word_offsets)
    return Cuts(*_cut(probabilities, signals.clutter, lengths, batch.offsets, wanted))


@compiled
def _cut(
    probabilities: Floats, clutter: Ints, lengths: Ints, offsets: Ints, wanted: Bools
) -> tuple[Ints, Ints]:
    spans = np.empty((len(lengths), 2), np.int64)
    story_offsets = np.zeros(len(offsets), np.int64)
    count = 0
    for article in range(len(wanted)):
        first, stop = offsets[article], offsets[article + 1]
        found = 0
        if wanted[article]:
            for threshold in _THRESHOLDS:
                found = _parts(
                    probabilities, clutter, lengths, first, stop, threshold, spans[count:]
                )
                if found > 1:
                    break
        if found < 2:
            spans[count, 0], spans[count, 1], found = first, stop, 1
        count += found
        story_offsets[article + 1] = count
    return story_offsets, spans[:count]


@compiled
def _parts(
    probabilities: Floats,
    clutter: Ints,
    lengths: Ints,
    first: int,
    stop: int,
    threshold: float,
    spans: Ints,
) -> int:
    """Write the article's stories to `spans`, and return their number."""
    count = news = headline = 0
    start = first
    for sentence in range(first, stop):
        news += lengths[sentence] * (clutter[sentence] == 0)
        headline = lengths[sentence] * (clutter[sentence] == HEADING)
        after = sentence + 1
        if after < stop and _pooled(probabilities, after, first, stop) < threshold:
            continue
        is_teaser = headline >= _STORY_WORDS and (after == stop or clutter[after] == HEADING)
        is_preamble = start == first and probabilities[first] < threshold and news < _PREAMBLE_WORDS
        if (news >= _STORY_WORDS or (is_teaser and count)) and not is_preamble:
            spans[count, 0], spans[count, 1] = start, after
            count += 1
        elif headline and after < stop and not is_preamble:
            continue  # A heading belongs to the story below it.
        elif count:
            spans[count - 1, 1] = after
        start, news = after, 0
    return count


@compiled
def _pooled(probabilities: Floats, sentence: int, first: int, stop: int) -> float:
    """A start that is sure but whose exact place is not shows as a peak with shoulders."""
    own = total = probabilities[sentence]
    for other in range(max(first + 1, sentence - 2), min(stop, sentence + 3)):
        if other != sentence:
            if probabilities[other] > own or (probabilities[other] == own and other < sentence):
                return float(own)
            total += probabilities[other]
    return float(total)
