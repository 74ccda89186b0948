"""The distinct stems of each story, and the inputs from which their worth is predicted."""

from typing import NamedTuple

import numpy as np

from storytree.arrays import (
    Bools,
    Floats,
    Hashes,
    Ints,
    add_row,
    compiled,
    dot,
    normalise,
    vectorised,
)
from storytree.sentences.layout import HAS_QUOTE, LABELLED, STARTS_IN_QUOTE
from storytree.signals import Signals
from storytree.text.lexicon import Lexicon, hash_text
from storytree.vectors.static import informativeness, static_vectors

PRIORS = 3  # The last columns: what training showed about this very stem.
STEM_WIDTH = 31 + PRIORS
_FAR = 120  # Sentences and, times 25, words beyond which position tells nothing more.


class Stems(NamedTuple):
    """Story `t` has the stems from `offsets[t]` to `offsets[t + 1]`."""

    rows: Floats
    offsets: Ints
    first_words: Ints  # For each stem.
    of_word: Ints  # For each word, its stem; -1 outside the stories.
    echoes: Ints  # For each word, how often else the story has the pair that ends with it.
    places: Ints  # For each sentence, the number of its story's news sentences before it.
    closeness: Floats  # For each sentence, its cosines with the story and with its opening.


class _Words(NamedTuple):
    stems: Ints
    ids: Ints
    is_content: Bools
    is_name: Bools
    is_number: Bools
    offsets: Ints
    vectors: Floats  # This and the next are by id.
    weights: Floats


def stem_keys(lexicon: Lexicon, new: slice) -> Hashes:
    """A lexicon column that names each stem alike in every process."""
    return np.array([hash_text(f"{w.language} {w.stem}") for w in lexicon.words[new]], np.uint64)


def story_stems(signals: Signals, spans: Ints) -> Stems:
    """The rows' PRIORS are left at zero."""
    batch, lexicon = signals.batch, signals.batch.tokens.lexicon
    words = _Words(
        signals.stems,
        batch.tokens.word_ids,
        batch.is_content,
        batch.is_name,
        batch.is_number,
        batch.word_offsets,
        lexicon.column(static_vectors),
        lexicon.column(informativeness),
    )
    of_word, first_words, offsets = _number_stems(words, spans)
    stems = Stems(
        np.zeros((len(first_words), STEM_WIDTH), np.float32),
        offsets,
        first_words,
        of_word,
        _count_echoes(of_word, batch.word_offsets, spans),
        np.zeros(len(batch.starts), np.int64),
        np.zeros((len(batch.starts), 2), np.float32),
    )
    _describe(stems, words, signals.embedding().vectors, batch.layout, signals.clutter, spans)
    _compress(stems.rows)
    return stems


@compiled
def _number_stems(words: _Words, spans: Ints) -> tuple[Ints, Ints, Ints]:
    of_word, first_words = np.full(len(words.stems), -1), np.empty(len(words.stems), np.int64)
    latest, offsets = np.full(len(words.weights), -1), np.zeros(len(spans) + 1, np.int64)
    count = 0
    for story, (first, stop) in enumerate(spans):
        for word in range(words.offsets[first], words.offsets[stop]):
            if latest[words.stems[word]] < offsets[story]:
                latest[words.stems[word]], first_words[count] = count, word
                count += 1
            of_word[word] = latest[words.stems[word]]
        offsets[story + 1] = count
    return of_word, first_words[:count], offsets


@compiled
def _count_echoes(of_word: Ints, word_offsets: Ints, spans: Ints) -> Ints:
    echoes = np.zeros(len(of_word), np.int64)
    for first, stop in spans:
        a, b = word_offsets[first], word_offsets[stop]
        size = 64
        while size < 2 * (b - a):
            size *= 2
        keys, counts, slots = np.full(size, -1), np.zeros(size, np.int64), np.zeros(b - a, np.int64)
        for word in range(a + 1, b):
            key = of_word[word - 1] << 32 | of_word[word]
            slot = (of_word[word - 1] * 40503 + of_word[word] * 2654435761 >> 3) & (size - 1)
            while keys[slot] != key and keys[slot] >= 0:
                slot = (slot + 1) & (size - 1)
            keys[slot], slots[word - a] = key, slot
            counts[slot] += 1
        for word in range(a + 1, b):
            echoes[word] = counts[slots[word - a]] - 1
    return echoes


@compiled
def _describe(
    stems: Stems, words: _Words, vectors: Floats, layout: Ints, clutter: Ints, spans: Ints
) -> None:
    rows, offsets, first_words, of_word, echoes, places, closeness = stems
    _, ids, is_content, is_name, is_number, word_offsets, word_vectors, weights = words
    for story, (first, stop) in enumerate(spans):
        centres = np.zeros((2, vectors.shape[1]), np.float32)
        place = 0
        for s in range(first, stop):
            places[s] = min(place, _FAR)
            if not clutter[s]:
                add_row(centres, 0, vectors, s, 1.0)
                add_row(centres, 1, vectors, s, 1.0 * (place < 3))
                place += 1
        normalise(centres)
        a, b = word_offsets[first], word_offsets[stop]
        for word in range(a, b):
            rows[of_word[word], 0] += 1
        for s in range(first, stop):
            central = closeness[s, 0] = dot(vectors, s, centres, 0)
            closeness[s, 1] = dot(vectors, s, centres, 1)
            start, end, place = word_offsets[s], word_offsets[s + 1], places[s]
            recurring = echoing = 0.0
            for word in range(start, end):
                recurring += is_content[word] * min(rows[of_word[word], 0] - 1, 3)
                echoing += echoes[word] > 0
            recurring, echoing = recurring / (end - start + 4), echoing / (end - start + 4)
            for word in range(start, end):
                t = of_word[word]
                if rows[t, 1] == 0:
                    rows[t, 2], rows[t, 3] = place, min(word - a, 25 * _FAR)
                    rows[t, 4], rows[t, 5], rows[t, 6] = word - start, end - word, 2 * _FAR
                elif rows[t, 1] == 1:
                    rows[t, 6] = place
                rows[t, 1] += 1
                rows[t, 7] += place < 1
                rows[t, 8] += place < 3
                rows[t, 9] += place < 8
                rows[t, 10] += place < 15
                rows[t, 11] += echoes[word] > 0
                rows[t, 12] += word + 1 < end and echoes[word + 1] > 0
                rows[t, 13] += is_name[word]
                rows[t, 14] += layout[s] & (HAS_QUOTE | STARTS_IN_QUOTE) != 0
                rows[t, 15] += layout[s] & LABELLED != 0
                rows[t, 16] += clutter[s] != 0
                rows[t, 17] += central
                rows[t, 18] = max(rows[t, 18], central)
                rows[t, 19] = max(rows[t, 19], recurring)
                rows[t, 20] = max(rows[t, 20], echoing)
                rows[t, 21] = (s - first) / (stop - first)
                near = 0.0
                for other in range(max(start, word - 2), min(end, word + 3)):
                    if other != word and is_content[other]:
                        near += min(rows[of_word[other], 0] - 1, 4)
                rows[t, 22] += near
        length = np.log(min(b - a, 25 * _FAR))
        for t in range(offsets[story], offsets[story + 1]):
            word, count = first_words[t], rows[t, 0]
            known = ids[word]
            for column in range(13, 18):
                rows[t, column] /= count
            rows[t, 22] /= count
            rows[t, 1] = count / (b - a + 50) * 500
            if b - a > 25 * _FAR:  # Counts as they would be in the longest news article.
                rows[t, 0] = rows[t, 1] * 6
                rows[t, 11], rows[t, 12] = rows[t, 11] / count, rows[t, 12] / count
            scale = 1 / (12 * weights[known] + 1)
            rows[t, 23] = dot(word_vectors, known, centres, 0) * scale
            rows[t, 24] = dot(word_vectors, known, centres, 1) * scale
            rows[t, 25], rows[t, 26] = weights[known], length
            rows[t, 27], rows[t, 28] = is_content[word], is_number[word]
            rows[t, 29] = word > a and is_name[word - 1]
            rows[t, 30] = word + 1 < b and is_name[word + 1]


@vectorised
def _compress(rows: Floats) -> None:
    """A fourth root of the counts and places: much like a logarithm, and far quicker."""
    for t in range(len(rows)):
        for column in range(16):  # A whole number of SIMD steps.
            root = np.sqrt(np.sqrt(rows[t, column] + np.float32(0.5)))
            rows[t, column] = root if column < 13 else rows[t, column]
