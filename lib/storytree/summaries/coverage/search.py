"""Finds the set of sentences with the best expected overlap with a reference summary."""

from typing import NamedTuple

import numpy as np

from storytree.numeric.arrays import Bools, Floats, Ints, ascending
from storytree.numeric.jit import compiled
from storytree.summaries.coverage.context import context_share

REPEATS = 3  # A stem's first so many uses each have their own chance.
MAX_SEARCHED = 8  # A longer summary is filled up with the sentences that are best alone.
_SPARE_CANDIDATES = 6
# A reference has a quarter more words than it shares with its article, in about three sentences.
_REFERENCE_SHARE = 1.25 / 3
_REFERENCE_WORDS = (10.0, 24.0)


class Prospects(NamedTuple):
    chances: Floats  # For each stem, the chances that a reference has it once, twice, ...
    stem_offsets: Ints  # By story.
    of_word: Ints
    word_offsets: Ints
    phrases: Floats  # For each sentence, the worth of the word pairs that a reference should have.
    needs: Ints  # For each sentence, flags from `context`.
    flaws: Floats  # For each sentence, the share of its worth that its flaws leave.


@compiled
def search(prospects: Prospects, spans: Ints, counts: Ints) -> tuple[Floats, Bools]:
    """Each sentence's worth as a summary by itself, and whether it is in the best set."""
    total, offsets = len(prospects.phrases), prospects.stem_offsets
    worth, alone, chosen = np.zeros(total), np.zeros(total), np.zeros(total, np.bool_)
    used = np.zeros(len(prospects.chances), np.int64)
    for story, (first, stop) in enumerate(spans):
        expected = _REFERENCE_SHARE * prospects.chances[offsets[story] : offsets[story + 1]].sum()
        reference = min(max(expected, _REFERENCE_WORDS[0]), _REFERENCE_WORDS[1])
        for s in range(first, stop):
            alone[s] = _cover(prospects.chances, prospects.of_word, prospects.word_offsets, s, used)
            _release(prospects.of_word, prospects.word_offsets, s, used)
            length = prospects.word_offsets[s + 1] - prospects.word_offsets[s]
            worth[s] = (alone[s] + prospects.phrases[s]) / (length + reference) * prospects.flaws[s]
        count = min(counts[story], MAX_SEARCHED, stop - first)
        candidates = first + ascending(-worth[first:stop])[: count + _SPARE_CANDIDATES]
        _choose(prospects, candidates, count, reference, alone, used)
        for slot in range(count):
            chosen[candidates[slot]] = True
        for s in range(first, stop):
            worth[s] *= context_share(prospects.needs[s], True, False, False)
    return worth, chosen


@compiled
def _choose(
    prospects: Prospects, candidates: Ints, count: int, reference: float, alone: Floats, used: Ints
) -> None:
    """Move the best set to the front of `candidates`: greedily, and then by a round of swaps."""
    best = 0.0
    for turn in range(2 * count - 1):
        slot, size = turn % count, min(turn + 1, count)
        if turn < count:
            best = _value(prospects, candidates, size, reference, alone, used)
        for other in range(size, len(candidates)):
            candidates[slot], candidates[other] = candidates[other], candidates[slot]
            value = _value(prospects, candidates, size, reference, alone, used)
            if value > best + 1e-9:
                best = value
            else:
                candidates[slot], candidates[other] = candidates[other], candidates[slot]


@compiled
def _value(
    prospects: Prospects, chosen: Ints, size: int, reference: float, alone: Floats, used: Ints
) -> float:
    """The expected matches of the first `size` sentences, over both summaries' lengths."""
    chances, _, of_word, word_offsets, phrases, needs, flaws = prospects
    matches, length, last = 0.0, reference * size, -2
    for place in range(size):
        s, has_next = len(alone), False
        for slot in range(size):  # In the order of the text.
            s = min(s, chosen[slot]) if chosen[slot] > last else s
        for slot in range(size):
            has_next |= chosen[slot] == s + 1
        fresh = _cover(chances, of_word, word_offsets, s, used)
        # A pair is new if both of its words are.
        gain = fresh + phrases[s] * (fresh / (alone[s] + 1e-6)) ** 2
        matches += gain * flaws[s] * context_share(needs[s], place == 0, last == s - 1, has_next)
        length += word_offsets[s + 1] - word_offsets[s]
        last = s
    for slot in range(size):
        _release(of_word, word_offsets, chosen[slot], used)
    return matches / length


@compiled
def _cover(chances: Floats, of_word: Ints, word_offsets: Ints, sentence: int, used: Ints) -> float:
    """The matches that the sentence is expected to add."""
    fresh = 0.0
    for word in range(word_offsets[sentence], word_offsets[sentence + 1]):
        stem = of_word[word]
        if used[stem] < REPEATS:
            fresh += chances[stem, used[stem]]
        used[stem] += 1
    return fresh


@compiled
def _release(of_word: Ints, word_offsets: Ints, sentence: int, used: Ints) -> None:
    for word in range(word_offsets[sentence], word_offsets[sentence + 1]):
        used[of_word[word]] = 0
