"""The default classifier's inputs: how sure the boundaries are, and how far apart the parts."""

import re

import numpy as np

from storytree.boundaries import Boundaries
from storytree.boundaries.cuts import cut_stories
from storytree.numeric.arrays import Floats, Ints, add_row, dot, normalise
from storytree.numeric.jit import compiled
from storytree.sentences.layout import HAS_QUOTE, LABELLED, NUMBERED, QUESTION, STARTS_IN_QUOTE
from storytree.settings import EmbedderSettings
from storytree.signals import Signals, Terms

_TITLE_CUES = [
    re.compile(pattern, re.I)
    for pattern in (
        r"\b(briefing|round-?up|digest|in brief|briefs|headlines|top stories|newsletter|diary"
        r"|notebook|bulletin|wrap|things (you need )?to know (for|today|this)|(the|this) week in"
        r"|week in review|and more|and other|morning mail|en bref|l'essentiel|revue de presse)\b",
        r"\b(interview|q&a|timeline|explained|explainer|guide|ratings|takeaways|ways|tips|best"
        r"|how|why|what|who)\b",
        r";|,.*,|, and\b|, [A-Z]\w+.s\b",  # A list of subjects.
    )
]
_FORMS = (HAS_QUOTE | STARTS_IN_QUOTE, QUESTION, LABELLED, NUMBERED)
_LONG = 150  # A text of more sentences is judged as an average stretch of this many would be.
_SURENESS, _PARTS = 7, 11
_REACH = 12  # A part is compared with this many before it, so that time stays linear.


def story_statistics(signals: Signals, boundaries: Boundaries, _: EmbedderSettings) -> Floats:
    batch = signals.batch
    offsets, sizes = batch.offsets, np.diff(batch.offsets)
    cuts = cut_stories(signals, boundaries.if_roundup, np.ones(len(batch), np.bool_))
    words = np.diff(batch.word_offsets) * (signals.clutter == 0)
    forms = [np.add.reduceat(batch.layout & flags > 0, offsets[:-1], dtype=int) for flags in _FORMS]
    titles = [article.title for article in signals.articles]
    columns = [
        np.log(np.minimum(sizes, _LONG)),
        1 / np.sqrt(sizes + 2),
        np.log1p(np.add.reduceat(words, offsets[:-1]) / np.diff(cuts.offsets)),
        *_sureness(boundaries.regardless, words, offsets).T,
        *_sureness(boundaries.if_roundup, words, offsets).T,
        *_parts(signals.embedding().vectors, signals.terms, words, *cuts).T,
        *(np.sqrt(count / (sizes + 5)) for count in forms),
        [bool(title) for title in titles],
        *([bool(cue.search(title)) for title in titles] for cue in _TITLE_CUES),
    ]
    return np.array(columns, np.float64).T


@compiled
def _sureness(probabilities: Floats, words: Ints, offsets: Ints) -> Floats:
    """The three highest probabilities, their sum and mean, and the same away from the ends."""
    rows = np.zeros((len(offsets) - 1, _SURENESS))
    for article, row in enumerate(rows):
        first, stop = offsets[article], offsets[article + 1]
        total, before = words[first:stop].sum() + 1, 0
        for sentence in range(first + 1, stop):
            before += words[sentence - 1]
            value = np.float64(probabilities[sentence])
            inner = value * min(1.0, 4 * min(before, total - before) / total)
            row[3] += value
            row[5] += inner
            row[6] = max(row[6], inner)
            for place in range(3):
                row[place], value = max(row[place], value), min(row[place], value)
        row[4] = np.log(0.002 + row[3] / (stop - first))
        stretch = min(1.0, _LONG / (stop - first))
        for peak in (0, 1, 2, 6):
            row[peak] *= min(1.0, stretch * (1 + row[3]))
        row[3], row[5] = np.log(0.2 + row[3] * stretch), np.log(0.2 + row[5] * stretch)
    return rows


@compiled
def _parts(vectors: Floats, terms: Terms, words: Ints, offsets: Ints, spans: Ints) -> Floats:
    """How unlike the parts are that the boundaries would make: in meaning, words and names."""
    ids, weights, is_name, in_title, term_offsets, counts = terms
    rows = np.zeros((len(counts), _PARTS))
    for article, row in enumerate(rows):
        own = spans[offsets[article] : offsets[article + 1]]
        centres, shares = np.zeros((len(own), vectors.shape[1]), np.float32), np.zeros(len(own))
        latest, reach = np.full(counts[article], -1), np.zeros(counts[article])
        for part, (first, stop) in enumerate(own):
            shares[part] = words[first:stop].sum() + 1
            for sentence in range(first, stop):
                add_row(centres, part, vectors, sentence, 1.0 * (words[sentence] > 0))
        shares /= shares.sum()
        # For all terms and for names: the mass that recurs inside its part, and in other parts.
        mass, inside, outside = np.full(2, 3.0), np.zeros(2), np.zeros(2)
        for part, (first, stop) in enumerate(own):
            title_mass = 0.0
            for term in range(term_offsets[first], term_offsets[stop]):
                stem, weight = ids[term], weights[term] ** 2
                for kind in range(1 + is_name[term]):
                    mass[kind] += weight
                    inside[kind] += weight * (latest[stem] == part)
                    outside[kind] += weight * (0 <= latest[stem] < part)
                if latest[stem] != part:
                    title_mass += weight * in_title[term]
                    reach[stem] += shares[part] * min(weight, 1.0) * (0.6 + 0.4 * is_name[term])
                latest[stem] = part
            row[0] += shares[part] * min(title_mass, 1.5)
        normalise(centres)
        compared = near = 0.0
        for part in range(len(own)):
            for other in range(max(0, part - _REACH), part):
                weight = shares[part] * shares[other]
                compared += weight
                near += weight * dot(centres, part, centres, other)
        row[1] = near / compared if compared else 0.7
        row[2], row[3] = np.log(min(len(own), 20)), len(own) > 1
        row[4], row[5] = shares.max(), reach.max() if len(reach) else 1.0
        for kind in range(2):
            row[6 + kind] = np.sqrt(outside[kind] / mass[kind])
            row[8 + kind] = (outside[kind] + 1) / (outside[kind] + inside[kind] + 2)
        row[10] = (1 - row[4]) * (0.7 - row[1])
    return rows
