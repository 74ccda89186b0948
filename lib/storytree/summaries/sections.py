"""Keeps the summary of a long text from coming out of one corner of it."""

import numpy as np

from storytree.numeric.arrays import Floats, Ints

LONG_SENTENCES = 200


def spread_out(priorities: Floats, spans: Ints, counts: Ints) -> Floats:
    """Cut each long story into as many sections as it gets sentences, and put their best first."""
    for story in np.flatnonzero(spans[:, 1] - spans[:, 0] > LONG_SENTENCES):
        own = priorities[slice(*spans[story])]
        lift = np.ptp(own) + 1
        # A section of a few sentences may hold nothing worth choosing.
        for section in np.array_split(own, min(counts[story], len(own) // 20)):
            section[section.argmax()] += lift
    return priorities
