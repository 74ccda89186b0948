"""The inputs from which a sentence's phrases are predicted to be in a reference summary."""

import numpy as np

from storytree.numeric.arrays import Bools, Floats, Ints
from storytree.numeric.jit import compiled
from storytree.sentences.layout import HAS_QUOTE, LABELLED, OPENS_QUOTE, QUESTION, STARTS_IN_QUOTE
from storytree.signals import Signals
from storytree.summaries.coverage.stems import FAR, Stems

SENTENCE_WIDTH = 27
_FORMS = (HAS_QUOTE | STARTS_IN_QUOTE, OPENS_QUOTE, LABELLED, QUESTION)


def sentence_features(signals: Signals, spans: Ints, stems: Stems, chances: Floats) -> Floats:
    batch = signals.batch
    kinds = batch.is_content, batch.is_name, batch.is_number
    return _describe(stems, chances, *kinds, batch.word_offsets, batch.layout, spans)


@compiled
def _describe(
    stems: Stems,
    chances: Floats,
    is_content: Bools,
    is_name: Bools,
    is_number: Bools,
    word_offsets: Ints,
    layout: Ints,
    spans: Ints,
) -> Floats:
    rows = np.zeros((len(layout), SENTENCE_WIDTH), np.float32)
    of_word, first_words, _, echoes, places, closeness, _ = stems
    f = np.float32
    for first, stop in spans:
        best_words = best_pairs = f(0)
        for s in range(first, stop):
            a, b = word_offsets[s], word_offsets[s + 1]
            previous = was_content = echoed = f(0)
            for word in range(np.uint64(a), np.uint64(b)):
                stem = np.uint64(of_word[word])
                chance, content, echo = chances[stem, 0], f(is_content[word]), f(echoes[word])
                fresh, pair = content * f(np.uint64(first_words[stem]) == word), chance * previous
                of_words = chance, chance * content, chance * fresh, content, fresh
                of_kinds = f(is_name[word]), f(is_number[word])
                of_pairs = pair, pair * echo, pair * content * was_content, echo * echoed
                for column, value in enumerate(of_words + of_kinds + of_pairs):
                    rows[s, column] += value
                previous, was_content, echoed = chance, content, echo
            for column in range(11):
                rows[s, column] /= f(b - a + 2)
            rows[s, 11], rows[s, 12] = np.log(b - a), np.log1p(places[s])
            rows[s, 13], rows[s, 14] = 1 / (1 + places[s]), np.log(min(stop - first, FAR))
            rows[s, 15], rows[s, 16] = closeness[s, 0], closeness[s, 1]
            for column, flags in enumerate(_FORMS):
                rows[s, 17 + column] = layout[s] & flags != 0
            rows[s, 21], rows[s, 22] = is_content[a], chances[of_word[a], 0]
            best_words, best_pairs = max(best_words, rows[s, 1]), max(best_pairs, rows[s, 7])
        for s in range(first, stop):
            rows[s, 23], rows[s, 24] = best_words - rows[s, 1], best_pairs - rows[s, 7]
            rows[s, 25] = rows[s - 1, 1] if s > first else 0
            rows[s, 26] = rows[s + 1, 1] if s + 1 < stop else 0
    return rows
