"""The cache of what is known about each distinct word. It holds nothing about any article."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from storytree.numeric.arrays import Bools, Hashes, Ints, gather, offsets_of
from storytree.numeric.hashing import empty_table, hash_text, hash_texts
from storytree.text.characters import CLASSES, INVISIBLE, code_points
from storytree.text.languages import stemmer, stop_words
from storytree.text.words import find_words, look_up

MAX_WORDS = 200_000
_MAX_SPELLING = 40
_DROP_INVISIBLE = dict.fromkeys(np.flatnonzero(CLASSES == INVISIBLE).tolist())
_seed = cache(hash_text)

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
        """For a column of single values."""
        return gather(self.lexicon.column(column), self.word_ids)


class Lexicon:
    """Gives words their ids. They depend on what came before, so no result may use their order."""

    def __init__(self) -> None:
        # By id. An object for each word would keep Python's garbage collector busy.
        self.spellings: list[str] = []
        self.lowers: list[str] = []
        self.stems: list[str] = []
        self.languages: list[str] = []
        self._hashes: list[Hashes] = [np.zeros(0, np.uint64)]
        self._table, self._ids = np.zeros(0, np.uint64), np.zeros(0, np.uint32)
        self._columns: dict[Column, tuple[NDArray[Any], int]] = {}

    def __len__(self) -> int:
        return len(self.spellings)

    def tokenise(self, texts: Sequence[str], languages: Sequence[str]) -> Tokens:
        chars = code_points(texts)
        kinds = gather(CLASSES, chars)
        text_offsets = offsets_of([len(text) for text in texts])
        seeds = np.array(list(map(_seed, languages)), np.uint64)
        starts, ends, hashes, word_offsets = find_words(chars, kinds, text_offsets, seeds)
        self._make_room(len(hashes))
        ids, new = look_up(hashes, self._table, self._ids, len(self))
        if len(new):
            self._hashes.append(hashes[new])
            owners = (np.searchsorted(word_offsets, new, side="right") - 1).tolist()
            spans = (np.stack([starts[new], ends[new]]) - text_offsets[owners]).tolist()
            found = [texts[owner][a:b] for owner, a, b in zip(owners, *spans, strict=True)]
            self._add(found, [languages[owner] for owner in owners])
        return Tokens(
            texts, languages, chars, kinds, text_offsets, starts, ends, ids, word_offsets, self
        )

    def column(self, column: Column) -> NDArray[Any]:
        """The column's rows by word id, each computed once."""
        table, done = self._columns.get(column) or (column(self, slice(0, 0)), 0)
        total = len(self)
        if total > len(table):
            grown = np.empty((total * 3 // 2, *table.shape[1:]), table.dtype)
            grown[:done] = table[:done]
            table = grown
        if total > done:
            table[done:total] = column(self, slice(done, total))
        self._columns[column] = table, total
        return table[:total]

    def listed(self, new: slice, words_of: Callable[[str], frozenset[str]]) -> Bools:
        """Whether each word, in lower case, is among those of its language."""
        lists = map(words_of, self.languages[new])
        return np.fromiter(map(frozenset.__contains__, lists, self.lowers[new]), np.bool_)

    def _add(self, found: list[str], languages: list[str]) -> None:
        spellings = [(w if w.isascii() else _normal(w))[:_MAX_SPELLING] for w in found]
        lowers = [spelling.lower() for spelling in spellings]
        self.stems += [stemmer(own)(lower) for lower, own in zip(lowers, languages, strict=True)]
        self.languages += languages
        self.lowers += lowers
        self.spellings += spellings

    def _make_room(self, incoming: int) -> None:
        needed = len(self) + incoming
        if needed * 3 // 2 >= len(self._table):
            # Few incoming words are new, so the table is far emptier than this suggests.
            self._table = empty_table(needed // 2 + 1)
            self._ids = np.zeros(len(self._table), np.uint32)
            self._hashes = [np.concatenate(self._hashes)]
            look_up(self._hashes[0], self._table, self._ids, 0)


def _normal(spelling: str) -> str:
    return unicodedata.normalize("NFKC", spelling.translate(_DROP_INVISIBLE))


def is_stop_word(lexicon: Lexicon, new: slice) -> Bools:
    return lexicon.listed(new, stop_words)


def lower_hashes(lexicon: Lexicon, new: slice) -> Hashes:
    return hash_texts(lexicon.lowers[new])


def stem_keys(lexicon: Lexicon, new: slice) -> Hashes:
    """Names each stem alike in every process, so that models can store facts about it."""
    pairs = zip(lexicon.languages[new], lexicon.stems[new], strict=True)
    return hash_texts([f"{language} {stem}" for language, stem in pairs])
