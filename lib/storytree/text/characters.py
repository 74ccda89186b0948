"""A class for every code point, so that compiled loops need no Unicode tables."""

import unicodedata
from collections.abc import Sequence
from itertools import repeat

import numpy as np

from storytree.numeric.arrays import Ints

# Classes from LOWER up make words.
OTHER, SPACE, NEWLINE, INVISIBLE, MARK, STOP, ASKING, WIDE_STOP = range(8)
CLOSER, OPENER, QUOTE, COMMA, DASH, BULLET = range(8, 14)
LOWER, UPPER, CASELESS, DIGIT, IDEOGRAPH = range(14, 19)

_BY_CATEGORY = {
    "Ll": LOWER, "Lu": UPPER, "Lt": UPPER, "Lo": CASELESS, "Lm": CASELESS, "Nl": CASELESS,
    "Nd": DIGIT, "No": DIGIT, "Mn": MARK, "Mc": MARK, "Me": MARK, "Cf": INVISIBLE, "Cc": SPACE,
    "Zs": SPACE, "Zl": NEWLINE, "Zp": NEWLINE, "Pe": CLOSER, "Ps": OPENER, "Pi": QUOTE,
    "Pf": QUOTE, "Pd": DASH,
}  # fmt: skip
_BY_CHARACTER = {
    NEWLINE: "\n\r\v\f\x85",
    STOP: ".…",
    ASKING: "!?؟‼⁇⁈⁉",
    WIDE_STOP: "。！？｡।॥۔።፧։။។",
    QUOTE: "\"'",
    COMMA: ",;:，、،؛",
    BULLET: "•·▪■●◦►▶*‣",
}
# Chinese and Japanese have no spaces: each character counts as a word.
_IDEOGRAPHS = ((0x3040, 0x3100), (0x3400, 0xA000), (0xF900, 0xFB00))


def _classes() -> Ints:
    table = np.zeros(0x110000, np.uint8)
    categories = map(unicodedata.category, map(chr, range(0x20000)))
    table[:0x20000] = bytearray(map(_BY_CATEGORY.get, categories, repeat(OTHER)))
    for start, stop in _IDEOGRAPHS:
        block = table[start:stop]
        block[block == CASELESS] = IDEOGRAPH
    table[0x20000:0x32400] = IDEOGRAPH
    for kind, characters in _BY_CHARACTER.items():
        table[list(map(ord, characters))] = kind
    return table


CLASSES = _classes()


def code_points(texts: Sequence[str]) -> Ints:
    return np.frombuffer("".join(texts).encode("utf-32-le"), np.uint32)
