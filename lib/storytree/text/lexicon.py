"""The cache of what is known about each distinct word. It holds nothing about any article."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from hashlib import blake2b
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from storytree.arrays import Hashes, Ints, offsets_of
from storytree.text.characters import CLASSES, INVISIBLE, code_points
from storytree.text.languages import stemmer, stop_words
from storytree.text.words import find_words, look_up

MAX_WORDS = 200_000
_MAX_SPELLING = 40
_DROP_INVISIBLE = dict.fromkeys(np.flatnonzero(CLASSES == INVISIBLE).tolist())


class Word(NamedTuple):
    spelling: str
    lower: str
    stem: str
    language: str


# Computes one array row for each of a range of words. A row may depend on its own word only.
Column = Callable[["Lexicon", slice], NDArray[Any]]


@dataclass(frozen=True)
class Tokens:
    """Texts laid end to end. Character positions count from the start of the first."""

    texts: Sequence[str]
    languages: Sequence[str]
    chars: Ints
    kinds: Ints
    text_offsets: Ints
    word_starts: Ints
    word_ends: Ints
    word_ids: Ints
    word_offsets: Ints
    lexicon: "Lexicon"

    def per_word(self, column: Column) -> NDArray[Any]:
        return self.lexicon.column(column).take(self.word_ids, axis=0)


class Lexicon:
    """Gives words their ids. They depend on what came before, so no result may use their order."""

    def __init__(self) -> None:
        self.words: list[Word] = []
        self._hashes: list[Hashes] = [np.zeros(0, np.uint64)]
        self._keys = np.zeros(0, np.uint64)
        self._ids = np.zeros(0, np.int32)
        self._columns: dict[Column, tuple[NDArray[Any], int]] = {}
        self._stem_ids: dict[str, int] = {}

    def tokenise(self, texts: Sequence[str], languages: Sequence[str]) -> Tokens:
        chars = code_points(texts)
        kinds = CLASSES.take(chars)
        text_offsets = offsets_of([len(text) for text in texts])
        seeds = np.array(list(map(_seed, languages)), np.uint64)
        starts, ends, hashes, word_offsets = find_words(chars, kinds, text_offsets, seeds)
        self._make_room(len(hashes))
        ids, new = look_up(hashes, self._keys, self._ids, len(self.words))
        if len(new):
            self._hashes.append(hashes[new])
            owners = np.searchsorted(word_offsets, new, side="right") - 1
            origins = text_offsets[owners]
            spans = np.stack([owners, starts[new] - origins, ends[new] - origins], 1).tolist()
            self.words += [_describe(texts[t][a:b], languages[t]) for t, a, b in spans]
        return Tokens(
            texts, languages, chars, kinds, text_offsets, starts, ends, ids, word_offsets, self
        )

    def column(self, column: Column) -> NDArray[Any]:
        """The column's rows by word id, each computed once."""
        table, done = self._columns.get(column) or (column(self, slice(0, 0)), 0)
        total = len(self.words)
        if total > len(table):
            grown = np.empty((total * 3 // 2, *table.shape[1:]), table.dtype)
            grown[:done] = table[:done]
            table = grown
        if total > done:
            table[done:total] = column(self, slice(done, total))
        self._columns[column] = table, total
        return table[:total]

    def stem_ids(self, new: slice) -> Ints:
        """A column of ids that words with one stem share, all below the number of words."""
        ids = self._stem_ids
        return np.array([ids.setdefault(word.stem, len(ids)) for word in self.words[new]], np.int32)

    def _make_room(self, incoming: int) -> None:
        needed = (len(self.words) + incoming) * 3 // 2 + 1
        if needed > len(self._keys):
            size = 1 << needed.bit_length()
            self._keys, self._ids = np.zeros(size, np.uint64), np.zeros(size, np.int32)
            self._hashes = [np.concatenate(self._hashes)]
            look_up(self._hashes[0], self._keys, self._ids, 0)


def _describe(spelling: str, language: str) -> Word:
    if not spelling.isascii():
        spelling = unicodedata.normalize("NFKC", spelling.translate(_DROP_INVISIBLE))
    spelling = spelling[:_MAX_SPELLING]
    lower = spelling.lower()
    return Word(spelling, lower, stemmer(language)(lower), language)


def hash_text(text: str) -> int:
    """A 64-bit hash that is the same in every process."""
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest())


_seed = cache(hash_text)


def is_stop_word(lexicon: Lexicon, new: slice) -> NDArray[np.bool_]:
    return np.array(
        [word.lower in stop_words(word.language) for word in lexicon.words[new]], np.bool_
    )


def lower_hashes(lexicon: Lexicon, new: slice) -> Hashes:
    return np.array([hash_text(word.lower) for word in lexicon.words[new]], np.uint64)
