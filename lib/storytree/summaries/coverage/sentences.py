"""The inputs from which a sentence's phrases are predicted to be in a reference summary."""

import numpy as np

from storytree.arrays import Bools, Floats, Ints, compiled
from storytree.sentences.layout import HAS_QUOTE, LABELLED, OPENS_QUOTE, QUESTION, STARTS_IN_QUOTE
from storytree.signals import Signals
from storytree.summaries.coverage.stems import Stems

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
    _, _, first_words, of_word, echoes, places, closeness = stems
    for first, stop in spans:
        best_words = best_pairs = 0.0
        for s in range(first, stop):
            a, b = word_offsets[s], word_offsets[s + 1]
            for word in range(a, b):
                chance = chances[of_word[word], 0]
                is_new = first_words[of_word[word]] == word
                rows[s, 0] += chance
                rows[s, 1] += chance * is_content[word]
                rows[s, 2] += chance * is_content[word] * is_new
                rows[s, 3] += is_content[word]
                rows[s, 4] += is_content[word] * is_new
                rows[s, 5] += is_name[word]
                rows[s, 6] += is_number[word]
                if word > a:
                    pair = chance * chances[of_word[word - 1], 0]
                    rows[s, 7] += pair
                    rows[s, 8] += pair * (echoes[word] > 0)
                    rows[s, 9] += pair * (is_content[word] and is_content[word - 1])
                    rows[s, 10] += echoes[word] > 0 and echoes[word - 1] > 0
            for column in range(11):
                rows[s, column] /= b - a + 2
            rows[s, 11], rows[s, 12] = np.log(b - a), np.log1p(places[s])
            rows[s, 13], rows[s, 14] = 1 / (1 + places[s]), np.log(min(stop - first, 120))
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
