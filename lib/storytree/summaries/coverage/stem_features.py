"""The inputs from which a stem is predicted to be in a reference summary."""

from typing import NamedTuple

import numpy as np

from storytree.numeric.arrays import Bools, Floats, Ints, dot
from storytree.numeric.jit import compiled, vectorised
from storytree.numeric.prefetch import prefetch
from storytree.sentences.layout import HAS_QUOTE, LABELLED, STARTS_IN_QUOTE
from storytree.signals import Signals
from storytree.summaries.coverage.stems import FAR, Stems
from storytree.vectors.static import informativeness, static_vectors

# The columns. Counts and places, of which the network sees a root:
USES, DENSITY, FIRST_PLACE, FIRST_WORD, WORDS_BEFORE, WORDS_AFTER, SECOND_PLACE = range(7)
_IN_FIRST_1, _IN_FIRST_3, _IN_FIRST_8, _IN_FIRST_15, _ENDS_ECHO, _OPENS_ECHO = range(7, 13)
# Means over the stem's uses:
_AS_NAME, _QUOTED, _LABELLED, _IN_CLUTTER, _CENTRAL = range(13, 18)
# Of its sentences: the highest values, and the last one's position. Then its neighbours' uses.
_MOST_CENTRAL, _MOST_RECURRING, _MOST_ECHOING, _LAST_POSITION, _COMPANY = range(18, 23)
# Of its first use:
_TO_STORY, _TO_OPENING, _WEIGHT, _LENGTH, _CONTENT, _NUMBER, _AFTER_NAME, _BEFORE_NAME = range(
    23, 31
)
PRIORS = 3  # The last columns: what training showed about this very stem.
STEM_WIDTH = 31 + PRIORS
_LONGEST = 25 * FAR


class _Words(NamedTuple):
    ids: Ints
    is_content: Bools
    is_name: Bools
    is_number: Bools
    offsets: Ints
    vectors: Floats  # This and the next two are by id.
    weights: Floats
    priors: Floats


def stem_features(signals: Signals, spans: Ints, stems: Stems, priors: Floats) -> Floats:
    """`priors` has a row for each word of the lexicon."""
    batch, lexicon = signals.batch, signals.batch.tokens.lexicon
    words = _Words(
        batch.tokens.word_ids,
        batch.is_content,
        batch.is_name,
        batch.is_number,
        batch.word_offsets,
        lexicon.column(static_vectors),
        lexicon.column(informativeness),
        priors,
    )
    return _describe(stems, words, batch.layout, signals.clutter, spans)


@compiled
def _describe(stems: Stems, words: _Words, layout: Ints, clutter: Ints, spans: Ints) -> Floats:
    rows = np.empty((len(stems.first_words), STEM_WIDTH), np.float32)
    for story, (first, stop) in enumerate(spans):  # One by one, so that the rows stay in the cache.
        own = rows[stems.offsets[story] : stems.offsets[story + 1]]
        own.reshape(-1)[:] = 0
        own[:, FIRST_PLACE] = 2 * FAR
        _add_uses(rows, stems, words, layout, clutter, first, stop)
        _add_first_uses(rows, stems, words, story, words.offsets[first], words.offsets[stop])
        _take_roots(own)
    return rows


@compiled
def _add_uses(
    rows: Floats, stems: Stems, words: _Words, layout: Ints, clutter: Ints, first: int, stop: int
) -> None:
    of_word, echoes, is_content, is_name = (
        stems.of_word,
        stems.echoes,
        words.is_content,
        words.is_name,
    )
    a, b, f = words.offsets[first], words.offsets[stop], np.float32
    for t in of_word[a:b]:
        rows[np.uint64(t), USES] += f(1)
    others = np.zeros(b - a + 4, np.float32)  # Each word's other uses, with room on both sides.
    # Backwards, so that a stem's first use is written last, with no branch to mispredict.
    for s in range(stop - 1, first - 1, -1):
        start, end = words.offsets[s], words.offsets[s + 1]
        size, recurring, echoing = end - start, f(0), f(0)
        for at in range(size):
            word = np.uint64(start + at)
            repeats = f(is_content[word]) * (rows[np.uint64(of_word[word]), USES] - f(1))
            others[at + 2] = min(repeats, f(4))
            recurring += min(repeats, f(3))
            echoing += f(echoes[word])
        others[size + 2] = others[size + 3] = 0
        recurring, echoing = recurring / f(size + 4), echoing / f(size + 4)
        place, central = f(stems.places[s]), stems.closeness[s, 0]
        early = f(place < 1), f(place < 3), f(place < 8), f(place < 15)
        quoted = f(layout[s] & (HAS_QUOTE | STARTS_IN_QUOTE) != 0)
        form = quoted, f(layout[s] & LABELLED != 0), f(clutter[s] != 0), central
        highest = central, recurring, echoing, f((s - first) / (stop - first))
        opens_echo = f(0)
        for at in range(size - 1, -1, -1):
            word = np.uint64(start + at)
            t = np.uint64(of_word[word])
            rows[t, SECOND_PLACE], rows[t, FIRST_PLACE] = rows[t, FIRST_PLACE], place
            rows[t, WORDS_BEFORE], rows[t, WORDS_AFTER] = at, size - at
            for k in range(4):  # Each tuple is in the order of its four columns.
                rows[t, _IN_FIRST_1 + k] += early[k]
                rows[t, _QUOTED + k] += form[k]
                rows[t, _MOST_CENTRAL + k] = max(rows[t, _MOST_CENTRAL + k], highest[k])
            rows[t, _OPENS_ECHO] += opens_echo
            opens_echo = f(echoes[word])
            rows[t, _ENDS_ECHO] += opens_echo
            rows[t, _AS_NAME] += f(is_name[word])
            rows[t, _COMPANY] += others[at] + others[at + 1] + others[at + 3] + others[at + 4]


@compiled
def _add_first_uses(rows: Floats, stems: Stems, words: _Words, story: int, a: int, b: int) -> None:
    ids, is_content, is_name, is_number, _, vectors, weights, priors = words
    first_words, centres, stop, f = (
        stems.first_words,
        stems.centres,
        stems.offsets[story + 1],
        np.float32,
    )
    length, density = np.log(min(b - a, _LONGEST)), f(500 / (b - a + 50))
    for t in range(stems.offsets[story], stop):
        prefetch(vectors, ids[first_words[min(t + 4, stop - 1)]])
        word, share = first_words[t], f(1) / rows[t, USES]
        known = ids[word]
        for column in (_AS_NAME, _QUOTED, _LABELLED, _IN_CLUTTER, _CENTRAL, _COMPANY):
            rows[t, column] *= share
        rows[t, DENSITY], rows[t, FIRST_WORD] = rows[t, USES] * density, min(word - a, _LONGEST)
        if b - a > _LONGEST:  # Counts as they would be in the longest news article.
            rows[t, USES] = rows[t, DENSITY] * 6
            rows[t, _ENDS_ECHO] *= share
            rows[t, _OPENS_ECHO] *= share
        scale = f(1) / (f(12) * weights[known] + f(1))
        rows[t, _TO_STORY] = dot(vectors, known, centres, 2 * story) * scale
        rows[t, _TO_OPENING] = dot(vectors, known, centres, 2 * story + 1) * scale
        rows[t, _WEIGHT], rows[t, _LENGTH] = weights[known], length
        rows[t, _CONTENT], rows[t, _NUMBER] = is_content[word], is_number[word]
        rows[t, _AFTER_NAME] = (word > a) & is_name[max(word - 1, a)]
        rows[t, _BEFORE_NAME] = (word + 1 < b) & is_name[min(word + 1, b - 1)]
        for column in range(PRIORS):
            rows[t, STEM_WIDTH - PRIORS + column] = priors[known, column]


@vectorised
def _take_roots(rows: Floats) -> None:
    """A fourth root of the counts and places: much like a logarithm, and far quicker."""
    roots = np.empty((len(rows), _AS_NAME), np.float32)
    for t in range(len(rows)):
        for column in range(_AS_NAME):
            roots[t, column] = rows[t, column]
    flat = roots.reshape(-1)
    for at in range(len(flat)):  # Only a flat loop gets SIMD.
        flat[at] = np.sqrt(np.sqrt(flat[at] + np.float32(0.5)))
    for t in range(len(rows)):
        for column in range(_AS_NAME):
            rows[t, column] = roots[t, column]
