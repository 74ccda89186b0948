"""The default splitter: compiled rules that judge the gap between each two words."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from storytree.numeric.arrays import Ints
from storytree.numeric.jit import compiled
from storytree.sentences.abbreviations import (
    FUNCTION,
    NUMBERING,
    OPENING,
    SHORTENED,
    TITLE,
    Abbreviations,
)
from storytree.sentences.batch import Batch
from storytree.text.characters import (
    ASKING,
    BULLET,
    CLOSER,
    COMMA,
    DASH,
    DIGIT,
    IDEOGRAPH,
    INVISIBLE,
    LOWER,
    NEWLINE,
    QUOTE,
    SPACE,
    STOP,
    UPPER,
    WIDE_STOP,
)
from storytree.text.lexicon import Tokens

MAX_SENTENCE_WORDS = 250  # Unpunctuated text is cut here, so that its summary is not all of it.
_NO_BREAK = -1
_DOT, _SLASH, _AT, _BRACKET, _RETURN, _GUILLEMET, _PARAGRAPH = map(ord, "./@)\r»\u2029")
_KANA_TO, _KANA_TSU = map(ord, "とっ")


class _Text(NamedTuple):
    chars: Ints
    kinds: Ints
    starts: Ints
    ends: Ints
    flags: Ints


class RuleSplitter:
    def __init__(self, abbreviations: Iterable[str] = ()) -> None:
        self._flags = Abbreviations(abbreviations)

    def split(self, tokens: Tokens) -> Batch:
        flags = tokens.per_word(self._flags)
        text = _Text(tokens.chars, tokens.kinds, tokens.word_starts, tokens.word_ends, flags)
        return Batch(tokens, *_split(text, tokens.text_offsets, tokens.word_offsets))


@compiled
def _split(text: _Text, text_offsets: Ints, word_offsets: Ints) -> tuple[Ints, Ints, Ints, Ints]:
    kinds, word_starts, word_ends = text.kinds, text.starts, text.ends
    starts = np.empty(len(word_starts), np.int64)
    ends = np.empty(len(word_starts), np.int64)
    first_words = np.empty(len(word_starts) + 1, np.int64)
    offsets = np.zeros(len(text_offsets), np.int64)
    count = 0
    for article in range(len(text_offsets) - 1):
        first, last = word_offsets[article], word_offsets[article + 1] - 1
        origin, limit = text_offsets[article], text_offsets[article + 1]
        wrap_width, uncased = _layout(text, first, last)
        resume = origin
        for word in range(first, last + 1):
            a = word_ends[word]
            if word == last:
                end = _line_end(kinds, a, limit)
            elif word - first >= MAX_SENTENCE_WORDS - 1:
                end = _chunk_end(kinds, a, word_starts[word + 1])
            elif word_starts[word + 1] == a + 1 and kinds[a] == SPACE:
                continue
            else:
                end = _sentence_end(text, word, first, origin, limit, wrap_width, uncased)
            if end != _NO_BREAK:
                starts[count] = _sentence_start(kinds, resume, word_starts[first])
                ends[count] = resume = end
                first_words[count] = first
                first = word + 1
                count += 1
        offsets[article + 1] = count
    first_words[count] = len(word_starts)
    return starts[:count], ends[:count], first_words[: count + 1], offsets


@compiled
def _layout(text: _Text, first: int, last: int) -> tuple[int, bool]:
    """The width at which the article is hard-wrapped (or 0), and whether it lacks capitals."""
    kinds, starts, ends = text.kinds, text.starts, text.ends
    capitals = lines = run_on = width = 0
    line_start = starts[first] if first <= last else 0
    for word in range(first, last):
        capitals += kinds[starts[word]] == UPPER
        for at in range(ends[word], starts[word + 1]):
            if kinds[at] == NEWLINE:
                lines += 1
                run_on += at == ends[word] and kinds[starts[word + 1]] == LOWER
                width = max(width, at - line_start)
                line_start = starts[word + 1]
                break
    wrapped = run_on * 5 >= lines and width <= 130
    return width if wrapped else 0, capitals * 100 <= last - first


@compiled
def _sentence_end(
    text: _Text, word: int, first: int, origin: int, limit: int, wrap_width: int, uncased: bool
) -> int:
    """Where the sentence ends, if it does so in the gap after `word`."""
    chars, kinds = text.chars, text.kinds
    a, b = text.ends[word], text.starts[word + 1]
    mark, newline, breaks = b, b, 0
    for at in range(a, b):
        if kinds[at] == NEWLINE:
            newline = min(newline, at)
            paired = chars[at] == _RETURN and kinds[at + 1] == NEWLINE
            breaks += 0 if paired else 2 if chars[at] == _PARAGRAPH else 1
        elif STOP <= kinds[at] <= WIDE_STOP and mark == b and breaks == 0:
            mark = at
    is_marker = word == first and kinds[a - 1] == DIGIT and a - text.starts[word] <= 2
    if breaks > 1 or (
        breaks and _line_ends_sentence(text, word, mark, newline, origin, wrap_width)
    ):
        return _line_end(kinds, a, b)
    if mark == b:
        # Captions often close with a bracket and no stop: "... the bridge (pictured) The mayor"
        closes = chars[a] == _BRACKET and b == a + 2 and kinds[a + 1] == SPACE
        opens = text.flags[word + 1] & OPENING and text.ends[word + 1] > b + 1
        return a + 1 if closes and opens and word - first >= 6 else _NO_BREAK
    end = _after_marks(chars, kinds, mark, b)
    if kinds[end] == COMMA:
        return _NO_BREAK
    if kinds[mark] == WIDE_STOP or (kinds[mark] == ASKING and kinds[b] == IDEOGRAPH):
        quoted = kinds[end - 1] == CLOSER and (chars[b] == _KANA_TO or chars[b] == _KANA_TSU)
        return _NO_BREAK if quoted else end
    is_dot = mark == a and chars[mark] == _DOT and kinds[mark + 1] != STOP
    if is_dot and (is_marker or _is_abbreviation(text, word, origin, limit)):
        return _NO_BREAK
    if not SPACE <= kinds[end] <= NEWLINE:
        return end if mark == a and _lacks_space(text, word, origin, limit) else _NO_BREAK
    if kinds[b] == LOWER and not _has_inner_capital(text, word + 1):
        lone = end == mark + 1 and chars[mark] <= 127
        after_whole_word = is_dot and a - text.starts[word] >= 5 and kinds[a - 1] == LOWER
        return end if lone and (uncased or after_whole_word) else _NO_BREAK
    return end


@compiled
def _line_ends_sentence(
    text: _Text, word: int, mark: int, newline: int, origin: int, wrap_width: int
) -> bool:
    kinds, a, b = text.kinds, text.ends[word], text.starts[word + 1]
    for at in range(newline, b):
        if kinds[at] == BULLET or (kinds[at] == DASH and kinds[at + 1] == SPACE):
            return True
    if mark < b:
        return wrap_width == 0
    if kinds[b] == LOWER or (text.flags[word] & FUNCTION and newline == a):
        return False
    if wrap_width == 0:
        return bool(text.chars[a] != ord(","))
    line_start = newline
    while line_start > origin and kinds[line_start - 1] != NEWLINE:
        line_start -= 1
    # A wrapped line is one that had no room for the next word.
    return bool((newline - line_start + text.ends[word + 1] - b) * 4 < wrap_width * 3)


@compiled
def _after_marks(chars: Ints, kinds: Ints, mark: int, b: int) -> int:
    """Past the closing punctuation: stops, quotes and brackets, and any that stand alone."""
    end = at = mark + 1
    while at < b and kinds[at] != NEWLINE:
        kind = kinds[at]
        if STOP <= kind <= WIDE_STOP or kind in (CLOSER, INVISIBLE):
            end = at + 1
        elif kind == QUOTE:
            opens = chars[at] == ord("“") and (kinds[mark] == WIDE_STOP or at + 1 == b)
            attached = at == end and not opens
            if not attached and not (chars[at] == _GUILLEMET and at + 1 < b):
                break
            end = at + 1
        elif kind != SPACE:
            break
        at += 1
    return end


@compiled
def _is_abbreviation(text: _Text, word: int, origin: int, limit: int) -> bool:
    """Whether the full stop after `word` belongs to it alone, and not to the sentence too."""
    chars, kinds, flags = text.chars, text.kinds, text.flags[word]
    start, a, b = text.starts[word], text.ends[word], text.starts[word + 1]
    if flags & TITLE or (flags & NUMBERING and kinds[b] == DIGIT):
        return True
    before = kinds[start - 1] if start > origin else SPACE
    dotted = start > origin + 1 and chars[start - 1] == _DOT and LOWER <= kinds[start - 2] < DIGIT
    possessive = before == QUOTE and kinds[start] == LOWER
    is_letter = a - start == 1 and LOWER <= kinds[start] < DIGIT and not possessive
    if not (
        flags & SHORTENED or is_letter or (dotted and a - start == 2 and kinds[a - 1] == UPPER)
    ):
        return False
    after_next = text.ends[word + 1]
    next_is_initial = after_next == b + 1 and after_next < limit and chars[after_next] == _DOT
    if next_is_initial or b == a + 1:
        return True
    closes_quote = kinds[a + 1] == QUOTE and kinds[b] == UPPER
    return not (text.flags[word + 1] & OPENING or closes_quote)


@compiled
def _lacks_space(text: _Text, word: int, origin: int, limit: int) -> bool:
    """Whether "week.Volunteers" is two sentences, rather than part of a link or a name."""
    chars, kinds = text.chars, text.kinds
    a, b = text.ends[word], text.starts[word + 1]
    if kinds[a - 1] == UPPER or kinds[b] != UPPER or b + 1 >= limit:
        return False
    if kinds[b + 1] != LOWER and not text.flags[word + 1] & OPENING:
        return False
    for step, edge in ((-1, max(origin - 1, a - 80)), (1, min(limit, a + 80))):
        at = a
        while at != edge and not SPACE <= kinds[at] <= NEWLINE:
            if chars[at] == _SLASH or chars[at] == _AT:
                return False
            at += step
    after = text.ends[word + 1]
    return not (after + 1 < limit and chars[after] == _DOT and kinds[after + 1] == LOWER)


@compiled
def _has_inner_capital(text: _Text, word: int) -> bool:
    second = text.starts[word] + 1
    return bool(second < text.ends[word] and text.kinds[second] == UPPER)


@compiled
def _line_end(kinds: Ints, a: int, b: int) -> int:
    end = a
    for at in range(a, b):
        if kinds[at] == NEWLINE:
            break
        if kinds[at] != SPACE:
            end = at + 1
    return end


@compiled
def _chunk_end(kinds: Ints, a: int, b: int) -> int:
    while a < b and not SPACE <= kinds[a] <= NEWLINE:
        a += 1
    return a


@compiled
def _sentence_start(kinds: Ints, resume: int, first_word: int) -> int:
    """The first visible character on the first word's line, from `resume` on."""
    start = first_word
    for at in range(first_word - 1, resume - 1, -1):
        if kinds[at] == NEWLINE:
            break
        if kinds[at] != SPACE and kinds[at] != INVISIBLE:
            start = at
    return start
