"""The core type: a batch of articles as flat arrays of sentences."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from storytree.numeric.arrays import Bools, Hashes, Ints, gather, spread
from storytree.numeric.hashing import mix
from storytree.numeric.jit import compiled
from storytree.sentences.layout import find_layout
from storytree.text.characters import DIGIT, NEWLINE, SPACE, UPPER
from storytree.text.lexicon import Tokens, is_stop_word, lower_hashes, stem_keys


@dataclass(frozen=True)
class Batch:
    """Every word lies in exactly one sentence, and every sentence has a word.

    Sentence `s` covers `tokens.chars[starts[s]:ends[s]]` and the words from `word_offsets[s]` to
    `word_offsets[s + 1]`. Article `a` has the sentences from `offsets[a]` to `offsets[a + 1]`.
    """

    tokens: Tokens
    starts: Ints
    ends: Ints
    word_offsets: Ints
    offsets: Ints

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def articles(self) -> Ints:
        """Each sentence's article."""
        return spread(np.arange(len(self)), self.offsets)

    @cached_property
    def spans(self) -> Ints:
        """Each sentence's start and end within its own article."""
        origins = self.tokens.text_offsets[self.articles]
        return np.stack([self.starts - origins, self.ends - origins], 1)

    @cached_property
    def first_word_ids(self) -> Ints:
        return self.tokens.word_ids[self.word_offsets[:-1]]

    @cached_property
    def is_content(self) -> Bools:
        """For each word, whether it is other than a stop word."""
        return ~self.tokens.per_word(is_stop_word)

    @cached_property
    def is_name(self) -> Bools:
        """For each word, whether it is capitalised without opening its sentence."""
        is_name: Bools = self.initials == UPPER
        is_name[self.word_offsets[:-1]] = False
        return is_name

    @cached_property
    def is_number(self) -> Bools:
        is_number: Bools = self.initials == DIGIT
        return is_number

    @cached_property
    def initials(self) -> Ints:
        """The class of each word's first character."""
        return gather(self.tokens.kinds, self.tokens.word_starts.view(np.uint32))

    @cached_property
    def content_words(self) -> Ints:
        return np.flatnonzero(self.is_content)

    @cached_property
    def content_offsets(self) -> Ints:
        return self.content_words.searchsorted(self.word_offsets)

    @cached_property
    def word_hashes(self) -> Hashes:
        return self.tokens.per_word(lower_hashes)

    @cached_property
    def stem_keys(self) -> Hashes:
        return self.tokens.per_word(stem_keys)

    @cached_property
    def fingerprints(self) -> Hashes:
        """Equal for sentences with the same words, whatever their case and punctuation."""
        return _fingerprints(self.word_hashes, self.word_offsets)

    @cached_property
    def layout(self) -> Ints:
        """Each sentence's flags from `sentences.layout`."""
        tokens = self.tokens
        words = tokens.chars, tokens.kinds, tokens.word_starts, tokens.word_ends
        return find_layout(*words, self.starts, self.ends, self.word_offsets, self.offsets)

    def spaced_lengths(self) -> Ints:
        """Words as a word budget counts them: parted by spaces, or one for each ideograph."""
        tokens = self.tokens
        return _spaced_lengths(
            tokens.kinds,
            tokens.word_starts,
            tokens.word_ends,
            self.starts,
            self.ends,
            self.word_offsets,
        )

    def sentence_texts(self, sentences: Ints | slice = slice(None)) -> list[str]:
        texts = self.tokens.texts
        owners, spans = self.articles[sentences].tolist(), self.spans[sentences].tolist()
        return [texts[owner][a:b] for owner, (a, b) in zip(owners, spans, strict=True)]


class Splitter(Protocol):
    def split(self, tokens: Tokens) -> Batch: ...


@compiled
def _fingerprints(word_hashes: Hashes, word_offsets: Ints) -> Hashes:
    prints = np.zeros(len(word_offsets) - 1, np.uint64)
    for sentence in range(len(prints)):
        for word in range(word_offsets[sentence], word_offsets[sentence + 1]):
            prints[sentence] = mix(prints[sentence], word_hashes[word])
    return prints


@compiled
def _spaced_lengths(
    kinds: Ints, word_starts: Ints, word_ends: Ints, starts: Ints, ends: Ints, word_offsets: Ints
) -> Ints:
    lengths = np.ones(len(starts), np.int64)
    for sentence in range(len(starts)):
        for at in range(starts[sentence] + 1, ends[sentence]):
            if SPACE <= kinds[at - 1] <= NEWLINE and not SPACE <= kinds[at] <= NEWLINE:
                lengths[sentence] += 1
        for word in range(word_offsets[sentence] + 1, word_offsets[sentence + 1]):
            lengths[sentence] += word_starts[word] == word_ends[word - 1]
    return lengths
