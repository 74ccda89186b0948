"""Which stems each sentence shares with the rest of its article."""

import numpy as np

from storytree.boundaries.semantic import REACH
from storytree.numeric.arrays import Floats, Ints
from storytree.numeric.jit import compiled
from storytree.signals import Terms

# The first columns hold, for each distance, what is shared back and ahead. Then, for near, middle
# and far repeats: other stems back and ahead, and names back and ahead.
_RECURRING = 2 * REACH
_IN_TITLE, _NAMES, _MASS, _CROSSING = range(_RECURRING + 12, _RECURRING + 16)
LEXICAL = _CROSSING + 3


@compiled
def lexical_measures(terms: Terms, offsets: Ints) -> Floats:
    """Stems shared with neighbours, where they recur, and repeats across a sentence's start."""
    ids, weights, is_name, in_title, term_offsets, counts = terms
    rows = np.zeros((offsets[-1], LEXICAL), np.float32)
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
                rows[s, _IN_TITLE] += weight * in_title[term]
                rows[s, _NAMES] += weight * is_name[term]
                before, gap = last[stem], s - last[stem]
                recent[stem] = 1 | (recent[stem] << gap if before >= 0 and gap <= REACH else 0)
                last[stem] = s
                if before < 0:
                    continue
                for back in range(1, REACH + 1):
                    if recent[stem] >> back & 1:
                        rows[s, 2 * back - 2] += weight
                        rows[s - back, 2 * back - 1] += weight
                band = 0 if gap <= 3 else 1 if gap <= 10 else 2
                column = _RECURRING + 4 * band + 2 * is_name[term]
                rows[s, column] += weight
                rows[before, column + 1] += weight
                crossing[before + 1 - first, band] += weight / np.sqrt(gap)
                crossing[s + 1 - first, band] -= weight / np.sqrt(gap)
        for s in range(first, stop):
            for column in range(_MASS):
                rows[s, column] = np.sqrt(rows[s, column] / mass[s - first])
            rows[s, _MASS] = np.log(mass[s - first])
            for band in range(3):
                crossing[s + 1 - first, band] += crossing[s - first, band]
                rows[s, _CROSSING + band] = np.log1p(max(crossing[s - first, band], 0))
    return rows
