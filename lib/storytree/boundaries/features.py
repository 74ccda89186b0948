"""The compact detector's inputs: how each sentence relates to its neighbours, and how it is set."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from storytree.arrays import Floats, Ints, add_row, dot
from storytree.boundaries.evidence import SPAN, VIEWS, cut_chances
from storytree.boundaries.voice import VOICES, add_voices
from storytree.jit import compiled, vectorised
from storytree.sentences.clutter import HEADING, NOTICE
from storytree.sentences.layout import CLOSES_LINE, FLAG_COUNT
from storytree.signals import Signals, Terms
from storytree.vectors.static import static_vectors

REACH = 6  # Neighbours on each side.
_BLOCKS = (2, 4, 8, 24)
_SEMANTIC = 4 * REACH + 3 * len(_BLOCKS) + 1
_LEXICAL = 2 * REACH + 18
_FORM = FLAG_COUNT + 8
MEASURES = _SEMANTIC + _LEXICAL + _FORM + VIEWS + VOICES


class Features(NamedTuple):
    """A row for each sentence."""

    measures: Floats
    vectors: Floats
    first_words: Floats  # The vector of its first word.


def network_inputs(features: Iterable[Floats], sizes: Ints) -> list[NDArray[Any]]:
    """The network's arguments, for articles of these numbers of sentences."""
    return [*features, np.repeat(np.arange(len(sizes)), sizes), sizes]


def boundary_features(signals: Signals) -> Features:
    batch, vectors = signals.batch, signals.embedding().vectors
    rows = np.zeros((len(vectors), MEASURES), np.float32)
    _semantic(rows, vectors, batch.offsets)
    _lexical(rows, signals.terms, batch.offsets)
    _form(rows, batch.layout, signals.clutter, batch.word_offsets, batch.offsets)
    add_voices(rows, MEASURES - VOICES, batch)
    _evidence(rows, batch.offsets)
    first_words = batch.tokens.lexicon.column(static_vectors).take(batch.first_word_ids, 0)
    return Features(rows, vectors, first_words)


@compiled
def _semantic(rows: Floats, vectors: Floats, offsets: Ints) -> None:
    """Cosines with neighbours, plain and centred on the article, and between blocks."""
    for article in range(len(offsets) - 1):
        first, n = offsets[article], offsets[article + 1] - offsets[article]
        sums = np.zeros((n + 1, vectors.shape[1]), np.float32)
        for i in range(n):
            add_row(sums, i + 1, sums, i, 1.0)
            add_row(sums, i + 1, vectors, first + i, 1.0)
        centre = dot(sums, n, sums, n) / n**2
        to_centre, radius = np.empty(n), np.empty(n)
        for i in range(n):
            s = first + i
            to_centre[i] = rows[s, _SEMANTIC - 1] = dot(vectors, s, sums, n) / n
            radius[i] = np.sqrt(max(dot(vectors, s, vectors, s) - 2 * to_centre[i] + centre, 0.01))
            for back in range(1, min(i, REACH) + 1):
                j, column = i - back, 4 * (back - 1)
                plain = dot(vectors, s, vectors, s - back)
                centred = (plain - to_centre[i] - to_centre[j] + centre) / (radius[i] * radius[j])
                rows[s, column] = rows[s - back, column + 1] = plain
                rows[s, column + 2] = rows[s - back, column + 3] = centred
            for block, size in enumerate(_BLOCKS):
                column = 4 * REACH + 3 * block
                cosines = _block_cosines(sums, max(i - size, 0), i, min(i + size + 1, n))
                rows[s, column], rows[s, column + 1], rows[s, column + 2] = cosines


@vectorised
def _block_cosines(sums: Floats, a: int, i: int, b: int) -> tuple[float, float, float]:
    """Cosines of the block before `i` with the block from `i`, and of sentence `i` with each."""
    ll = rr = ss = lr = ls = rs = np.float32(0)
    for d in range(sums.shape[1]):
        left, own, right = (
            sums[i, d] - sums[a, d],
            sums[i + 1, d] - sums[i, d],
            sums[b, d] - sums[i + 1, d],
        )
        ll += left * left
        rr += right * right
        ss += own * own
        lr += left * right
        ls += left * own
        rs += right * own
    across = (lr + ls) / np.sqrt(ll * np.abs(rr + 2 * rs + ss) + 1e-4)
    return across, ls / np.sqrt(ll + 1e-4), rs / np.sqrt(rr + 1e-4)


@compiled
def _lexical(rows: Floats, terms: Terms, offsets: Ints) -> None:
    """Stems shared with neighbours, where they recur, and repeats across a sentence's start."""
    ids, weights, is_name, in_title, term_offsets, counts = terms
    recur = _SEMANTIC + 2 * REACH
    for article in range(len(counts)):
        first, stop = offsets[article], offsets[article + 1]
        last = np.full(counts[article], -1)
        recent = np.zeros(counts[article], np.int64)  # Bit k: it was k sentences before its last.
        mass = np.full(stop - first, 2.0)
        crossing = np.zeros((stop - first + 1, 3))
        for s in range(first, stop):
            for term in range(term_offsets[s], term_offsets[s + 1]):
                stem, weight = ids[term], weights[term] ** 2
                mass[s - first] += weight
                rows[s, recur + 12] += weight * in_title[term]
                rows[s, recur + 13] += weight * is_name[term]
                before, gap = last[stem], s - last[stem]
                recent[stem] = 1 | (recent[stem] << gap if before >= 0 and gap <= REACH else 0)
                last[stem] = s
                if before < 0:
                    continue
                for back in range(1, REACH + 1):
                    if recent[stem] >> back & 1:
                        rows[s, _SEMANTIC + 2 * back - 2] += weight
                        rows[s - back, _SEMANTIC + 2 * back - 1] += weight
                band = 0 if gap <= 3 else 1 if gap <= 10 else 2
                column = recur + 4 * band + 2 * is_name[term]
                rows[s, column] += weight
                rows[before, column + 1] += weight
                crossing[before + 1 - first, band] += weight / np.sqrt(gap)
                crossing[s + 1 - first, band] -= weight / np.sqrt(gap)
        for s in range(first, stop):
            for column in range(_SEMANTIC, recur + 14):
                rows[s, column] = np.sqrt(rows[s, column] / mass[s - first])
            rows[s, recur + 14] = np.log(mass[s - first])
            for band in range(3):
                crossing[s + 1 - first, band] += crossing[s - first, band]
                rows[s, recur + 15 + band] = np.log1p(max(crossing[s - first, band], 0))


@compiled
def _form(rows: Floats, layout: Ints, clutter: Ints, word_offsets: Ints, offsets: Ints) -> None:
    base = _SEMANTIC + _LEXICAL
    for article in range(len(offsets) - 1):
        first, stop = offsets[article], offsets[article + 1]
        lines = 0
        for s in range(first, stop):
            lines += layout[s] & CLOSES_LINE != 0
        for s in range(first, stop):
            for bit in range(FLAG_COUNT):
                rows[s, base + bit] = layout[s] >> bit & 1
            more = (
                1.0 * (clutter[s] == NOTICE),
                1.0 * (clutter[s] == HEADING),
                np.log(word_offsets[s + 1] - word_offsets[s]),
                1 / (1 + s - first),
                1 / (stop - s),
                np.log(min(stop - first, 150)),
                1.0 * (lines > 1),
                lines / (stop - first),
            )
            for column, value in enumerate(more):
                rows[s, base + FLAG_COUNT + column] = value


@compiled
def _evidence(rows: Floats, offsets: Ints) -> None:
    for article in range(len(offsets) - 1):
        first, n = offsets[article], offsets[article + 1] - offsets[article]
        likeness = np.zeros((n, SPAN))
        for i in range(n):
            for back in range(min(i, REACH)):
                plain, centred = rows[first + i, 4 * back], rows[first + i, 4 * back + 2]
                likeness[i, back] = (plain + centred) / 2 + 2 * rows[
                    first + i, _SEMANTIC + 2 * back
                ] ** 2
        chances = cut_chances(likeness)
        for i in range(n):
            for view in range(VIEWS):
                rows[first + i, MEASURES - VOICES - VIEWS + view] = np.sqrt(chances[i, view])
