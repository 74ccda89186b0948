"""How each sentence is set on the page: lines, closing marks, list markers and quotations."""

import numpy as np

from storytree.numeric.arrays import Ints
from storytree.numeric.jit import compiled
from storytree.text.characters import (
    ASKING,
    BULLET,
    CLOSER,
    COMMA,
    DASH,
    DIGIT,
    INVISIBLE,
    LOWER,
    NEWLINE,
    OPENER,
    QUOTE,
    SPACE,
    STOP,
    WIDE_STOP,
)

(
    OPENS_LINE,
    CLOSES_LINE,
    AFTER_ORNAMENT,  # Follows a line of symbols, such as "* * *".
    STOPPED,
    QUESTION,
    ENDS_IN_COLON,
    NUMBERED,
    BULLETED,
    LABELLED,  # Has a colon within its first few words.
    BRACKETED,
    HAS_ADDRESS,
    HAS_QUOTE,
    OPENS_QUOTE,
    STARTS_IN_QUOTE,
    ENDS_IN_QUOTE,
) = (1 << bit for bit in range(15))
FLAG_COUNT = 15

_LABEL_WORDS = 4
_MAX_QUOTE_SENTENCES = 6  # After this many, an open quote is taken to be unclosed.
_COLON, _AT, _SLASH, _DOT, _BRACKET, _COPYRIGHT = map(ord, ":@/.)©")
_SINGLE_QUOTES = tuple(map(ord, "'‘’"))
_DOUBLE_QUOTES = tuple(map(ord, '"”'))
_GUILLEMETS = tuple(map(ord, "«»"))


@compiled
def find_layout(
    chars: Ints,
    kinds: Ints,
    word_starts: Ints,
    word_ends: Ints,
    starts: Ints,
    ends: Ints,
    word_offsets: Ints,
    offsets: Ints,
) -> Ints:
    """The flags above, for each sentence of a batch."""
    flags = np.zeros(len(starts), np.int32)
    for article in range(len(offsets) - 1):
        quote = quoted_for = 0
        for s in range(offsets[article], offsets[article + 1]):
            first, stop = word_offsets[s], word_offsets[s + 1]
            if s == offsets[article]:
                flags[s] |= OPENS_LINE
            else:
                for at in range(ends[s - 1], starts[s]):
                    if kinds[at] == NEWLINE:
                        flags[s] |= OPENS_LINE
                        flags[s - 1] |= CLOSES_LINE
                    elif kinds[at] != SPACE and kinds[at] != INVISIBLE:
                        flags[s] |= AFTER_ORNAMENT
            if s == offsets[article + 1] - 1:
                flags[s] |= CLOSES_LINE
            quoted_for = quoted_for + 1 if quote else 0
            if flags[s] & OPENS_LINE or quoted_for > _MAX_QUOTE_SENTENCES:
                quote = 0
            flags[s] |= _edges(chars, kinds, starts[s], word_ends[first], ends[s])
            if quote and not flags[s] & OPENS_QUOTE:
                flags[s] |= STARTS_IN_QUOTE
            for word in range(first, stop + 1):
                a = word_ends[word - 1] if word > first else starts[s]
                b = word_starts[word] if word < stop else ends[s]
                for at in range(a, b):
                    if kinds[at] == QUOTE:
                        was_open = quote or flags[s] & HAS_QUOTE
                        quote = _after_quote_mark(chars, kinds, at, starts[s], ends[s], quote)
                        if word == stop and not was_open and chars[at] in _DOUBLE_QUOTES:
                            flags[s] |= STARTS_IN_QUOTE  # It closes one from a paragraph above.
                        flags[s] |= HAS_QUOTE if quote else 0
                    elif chars[at] == _COLON and at + 1 < b:
                        if chars[at + 1] == _SLASH:
                            flags[s] |= HAS_ADDRESS
                        elif word - first <= _LABEL_WORDS:
                            flags[s] |= LABELLED
                    elif chars[at] == _AT or chars[at] == _COPYRIGHT:
                        flags[s] |= HAS_ADDRESS
            if quote:
                flags[s] |= ENDS_IN_QUOTE
    return flags


@compiled
def _edges(chars: Ints, kinds: Ints, start: int, first_word_end: int, end: int) -> int:
    flags, opener = 0, kinds[start]
    if opener == QUOTE:
        flags |= OPENS_QUOTE
    elif opener in (BULLET, DASH):
        flags |= BULLETED
    elif opener == OPENER and kinds[end - 1] == CLOSER:
        flags |= BRACKETED
    elif opener == DIGIT and first_word_end - start <= 2 and first_word_end + 1 < end:
        marked = chars[first_word_end] == _DOT or chars[first_word_end] == _BRACKET
        flags |= NUMBERED if marked and kinds[first_word_end + 1] == SPACE else 0
    last = end - 1
    while last > start and kinds[last] in (QUOTE, CLOSER, SPACE, INVISIBLE):
        last -= 1
    if STOP <= kinds[last] <= WIDE_STOP:
        flags |= STOPPED | (QUESTION if kinds[last] == ASKING else 0)
    return flags | (ENDS_IN_COLON if chars[last] == _COLON else 0)


@compiled
def _after_quote_mark(chars: Ints, kinds: Ints, at: int, start: int, end: int, quote: int) -> int:
    """The open quotation after this mark: 0 for none, 1 for single marks, 2 for double."""
    before = kinds[at - 1] if at > start else SPACE
    after = kinds[at + 1] if at + 1 < end else SPACE
    style = 1 if chars[at] in _SINGLE_QUOTES else 2
    if quote and style != quote:
        return quote
    if chars[at] in _GUILLEMETS:  # French sets them off with spaces.
        return 0 if quote else style
    if before in (SPACE, NEWLINE, OPENER, DASH) and after != SPACE and after != COMMA:
        return style
    return quote if style == 1 and before >= LOWER and after >= LOWER else 0
