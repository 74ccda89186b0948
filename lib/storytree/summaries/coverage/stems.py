"""The distinct stems of each story, and how its sentences stand in it."""

from typing import NamedTuple

import numpy as np

from storytree.numeric.arrays import Floats, Hashes, Ints, add_row, dot, normalise
from storytree.numeric.hashing import mix, number_keys
from storytree.numeric.jit import compiled
from storytree.signals import Signals

FAR = 120  # Sentences and, times 25, words beyond which position tells nothing more.
_OPENING = 3  # Sentences.


class Stems(NamedTuple):
    """Story `t` has the stems from `offsets[t]` to `offsets[t + 1]`."""

    of_word: Ints  # For each word, its stem; -1 outside the stories.
    first_words: Ints  # For each stem.
    offsets: Ints
    echoes: Ints  # For each word, 1 if the story has the pair that ends with it elsewhere too.
    places: Ints  # For each sentence, the number of its story's news sentences before it.
    closeness: Floats  # For each sentence, its cosines with its story's two centres.
    centres: Floats  # Two rows for each story: the whole, and its opening.


def story_stems(signals: Signals, spans: Ints) -> Stems:
    keys, runs = signals.batch.stem_keys, signals.batch.word_offsets[spans]
    pairs, first_pairs, _ = number_keys(_pair_keys(keys, runs), runs)
    positions = _positions(signals.embedding().vectors, signals.clutter, spans)
    return Stems(*number_keys(keys, runs), _repeated(pairs, len(first_pairs)), *positions)


@compiled
def _pair_keys(keys: Hashes, runs: Ints) -> Hashes:
    pairs = np.empty(len(keys), np.uint64)
    for start, stop in runs:
        previous = np.uint64(0)
        for word in range(start, stop):
            pairs[word], previous = mix(previous * np.uint64(3), keys[word]), keys[word]
    return pairs


@compiled
def _repeated(numbers: Ints, count: int) -> Ints:
    uses = np.zeros(count + 1, np.int32)  # The last takes the -1 of words outside the stories.
    repeated = np.zeros(len(numbers), np.uint8)
    for number in numbers:
        uses[number] += 1
    for word, number in enumerate(numbers):
        repeated[word] = uses[number] > 1
    return repeated


@compiled
def _positions(vectors: Floats, clutter: Ints, spans: Ints) -> tuple[Ints, Floats, Floats]:
    places, closeness = np.zeros(len(vectors), np.int64), np.zeros((len(vectors), 2), np.float32)
    centres = np.zeros((2 * len(spans), vectors.shape[1]), np.float32)
    for story, (first, stop) in enumerate(spans):
        own, place = centres[2 * story : 2 * story + 2], 0
        for s in range(first, stop):
            places[s] = min(place, FAR)
            if not clutter[s]:
                for centre in range(1 + (place < _OPENING)):
                    add_row(own, centre, vectors, s, 1.0)
                place += 1
        normalise(own)
        for s in range(first, stop):
            closeness[s, 0], closeness[s, 1] = dot(vectors, s, own, 0), dot(vectors, s, own, 1)
    return places, closeness, centres
