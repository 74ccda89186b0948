"""How each sentence is set on the page, and where in its article it stands."""

import numpy as np

from storytree.numeric.arrays import Floats, Ints
from storytree.numeric.jit import compiled
from storytree.sentences.clutter import HEADING, NOTICE
from storytree.sentences.layout import CLOSES_LINE, FLAG_COUNT

FORM = FLAG_COUNT + 8


@compiled
def form_measures(layout: Ints, clutter: Ints, word_offsets: Ints, offsets: Ints) -> Floats:
    rows = np.empty((len(layout), FORM), np.float32)
    for article in range(len(offsets) - 1):
        first, stop = offsets[article], offsets[article + 1]
        lines = 0
        for s in range(first, stop):
            lines += layout[s] & CLOSES_LINE != 0
        for s in range(first, stop):
            for bit in range(FLAG_COUNT):
                rows[s, bit] = layout[s] >> bit & 1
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
                rows[s, FLAG_COUNT + column] = value
    return rows
