"""Finds what is on the page but is no news: captions, bylines, notices, links and headings."""

from functools import cache

import numpy as np

from storytree.numeric.arrays import Bools, Hashes, Ints
from storytree.numeric.hashing import empty_table, hash_text, hash_texts, mix, slot_of
from storytree.numeric.jit import compiled
from storytree.sentences.batch import Batch
from storytree.sentences.layout import (
    BRACKETED,
    CLOSES_LINE,
    HAS_ADDRESS,
    HAS_QUOTE,
    OPENS_LINE,
    OPENS_QUOTE,
    STARTS_IN_QUOTE,
    STOPPED,
)
from storytree.sentences.phrases import (
    ANYWHERE,
    AS_AGENCY,
    AS_CREDIT,
    AS_LABEL,
    AT_START,
    IN_SHORT,
    PHRASES,
)
from storytree.text.characters import LOWER
from storytree.text.lexicon import Lexicon

# Why a sentence is clutter. Zero means that it is not.
NOTICE, HEADING = 1, 2

_SHORT_WORDS = 10
_HEADING_WORDS = 30
_MAX_LINE_SENTENCES = 4  # A longer line is a paragraph, of which only the sentence is clutter.
_COLON, _SLASH = map(ord, ":/")
_WORDS = [(phrase.split(), place) for place, text in PHRASES.items() for phrase in text.split(",")]
_FIRST_WORDS = frozenset(words[0] for words, _ in _WORDS)
_BY = np.uint64(hash_text("by"))


@cache
def _phrase_table() -> tuple[Hashes, Ints]:
    """A hash table of the phrases' places, in which every prefix of a phrase is present too."""
    keys = empty_table(sum(len(words) for words, _ in _WORDS))
    places = np.zeros(len(keys), np.int64)
    for words, place in _WORDS:
        _insert(keys, places, hash_texts(words), place)
    return keys, places


def _opens_phrase(lexicon: Lexicon, new: slice) -> Bools:
    return lexicon.listed(new, lambda language: _FIRST_WORDS)


def find_clutter(batch: Batch) -> Ints:
    """For each sentence: NOTICE, HEADING or 0."""
    tokens = batch.tokens
    places = _match_phrases(
        batch.word_hashes,
        tokens.per_word(_opens_phrase),
        tokens.chars,
        tokens.word_ends,
        batch.word_offsets,
        *_phrase_table(),
    )
    bylines = _find_bylines(batch.word_hashes, tokens.kinds, tokens.word_starts, batch.word_offsets)
    return _judge(places | bylines * AT_START, batch.layout, np.diff(batch.word_offsets))


@compiled
def _insert(keys: Hashes, places: Ints, word_hashes: Hashes, place: int) -> None:
    key = np.uint64(0)
    for word_hash in word_hashes:
        key = mix(key, word_hash)
        keys[slot_of(keys, key)] = key
    places[slot_of(keys, key)] |= place


@compiled
def _match_phrases(
    hashes: Hashes,
    opens: Bools,
    chars: Ints,
    word_ends: Ints,
    word_offsets: Ints,
    keys: Hashes,
    places: Ints,
) -> Ints:
    """For each sentence, the places of the phrases that stand where they must."""
    found = np.zeros(len(word_offsets) - 1, np.int64)
    for sentence in range(len(found)):
        first, stop = word_offsets[sentence], word_offsets[sentence + 1]
        for word in range(first, stop):
            if not opens[word]:
                continue
            key = np.uint64(0)
            for last in range(word, stop):
                key = mix(key, hashes[last])
                slot = slot_of(keys, key)
                if keys[slot] == 0:
                    break
                colon = last + 1 < stop and chars[word_ends[last]] == _COLON
                valid = ANYWHERE | (AS_CREDIT if colon else 0)
                valid |= IN_SHORT if stop - first <= _SHORT_WORDS else 0
                if word > first:
                    gap = word_ends[word - 1]
                    valid |= AS_AGENCY if chars[gap] == _SLASH or chars[gap + 1] == _SLASH else 0
                else:
                    valid |= AT_START | (AS_LABEL if colon or last + 1 == stop else 0)
                found[sentence] |= places[slot] & valid
    return found


@compiled
def _find_bylines(hashes: Hashes, kinds: Ints, word_starts: Ints, word_offsets: Ints) -> Bools:
    """Short sentences of "By" and hardly anything but capitalised words."""
    found = np.zeros(len(word_offsets) - 1, np.bool_)
    for sentence in range(len(found)):
        first, stop = word_offsets[sentence], word_offsets[sentence + 1]
        if hashes[first] == _BY and stop - first <= 2 * _SHORT_WORDS:
            lower = 0
            for word in range(first + 1, stop):
                lower += kinds[word_starts[word]] == LOWER
            found[sentence] = lower * 3 < stop - first
    return found


@compiled
def _judge(places: Ints, layout: Ints, lengths: Ints) -> Ints:
    clutter = np.zeros(len(places), np.int8)
    line_start = line_places = 0
    for sentence, flags in enumerate(layout):
        if flags & OPENS_LINE:
            line_start, line_places = sentence, 0
        line_places |= places[sentence]
        short = lengths[sentence] <= _HEADING_WORDS
        spoken = flags & (HAS_QUOTE | STARTS_IN_QUOTE)
        aside = flags & BRACKETED or (flags & HAS_ADDRESS and lengths[sentence] <= 2 * _SHORT_WORDS)
        certain = AS_LABEL | AS_CREDIT | AS_AGENCY
        certain |= 0 if flags & (OPENS_QUOTE | STARTS_IN_QUOTE) else AT_START
        if places[sentence] & certain or ((places[sentence] or aside) and not spoken):
            clutter[sentence] = NOTICE
        elif short and flags & CLOSES_LINE and sentence == line_start and not flags & STOPPED:
            clutter[sentence] = HEADING
        is_furniture = line_places & (AS_LABEL | AS_CREDIT)
        if flags & CLOSES_LINE and is_furniture and sentence - line_start < _MAX_LINE_SENTENCES:
            clutter[line_start : sentence + 1] = NOTICE
    return clutter
