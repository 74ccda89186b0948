"""ROUGE F1 with stemming: the figures of Google's rouge-score, from compiled loops."""

import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache

import numpy as np

from storytree.errors import require
from storytree.numeric.arrays import Bools, Floats, Ints, offsets_of
from storytree.numeric.jit import compiled

METRICS = ("rouge1", "rouge2", "rougeL", "rougeLsum")
_TOKEN = re.compile("[a-z0-9]+")


@cache
def _stemmer() -> Callable[[str], str]:
    porter = require("nltk.stem.porter", "evaluate").PorterStemmer()
    return lru_cache(200_000)(lambda word: porter.stem(word) if len(word) > 3 else word)


def tokens_of(text: str) -> list[str]:
    return list(map(_stemmer(), _TOKEN.findall(text.lower())))


class Rouge:
    """Scores summaries against one reference, which has a sentence on each line."""

    def __init__(self, reference: str) -> None:
        lines = [tokens_of(line) for line in reference.split("\n")]
        # Zero stands for every word that the reference lacks.
        self._ids = {token: 0 for line in lines for token in line}
        self._ids = {token: number for number, token in enumerate(self._ids, 1)}
        self._reference = self._flat([self._numbers(line) for line in lines])
        self.is_empty = not self._ids

    def score(self, summary: str) -> Floats:
        """The four METRICS, from 0 to 1."""
        return self._score([self._numbers(tokens_of(line)) for line in summary.split("\n")])

    def greedy_best(self, sentences: Sequence[str], count: int) -> list[int]:
        """The paper's upper baseline: add what most raises the mean of ROUGE-1, -2 and -L."""
        lines = [self._numbers(tokens_of(sentence)) for sentence in sentences]
        chosen: list[int] = []
        for _ in range(min(count, len(lines))):
            options = (sorted([*chosen, s]) for s in range(len(lines)) if s not in chosen)
            chosen = max(
                options, key=lambda option: self._score([lines[s] for s in option])[:3].sum()
            )
        return chosen

    def _numbers(self, tokens: list[str]) -> list[int]:
        return [self._ids.get(token, 0) for token in tokens]

    def _flat(self, lines: list[list[int]]) -> tuple[Ints, Ints]:
        words = np.array([word for line in lines for word in line], np.int64)
        return words, offsets_of([len(line) for line in lines])

    def _score(self, lines: list[list[int]]) -> Floats:
        return _scores(*self._reference, *self._flat(lines))


@compiled
def _scores(reference: Ints, reference_lines: Ints, summary: Ints, summary_lines: Ints) -> Floats:
    size, total = len(reference) + 1, len(reference) + len(summary)
    unigrams = _shared(reference, summary)
    bigrams = _shared(reference[:-1] * size + reference[1:], summary[:-1] * size + summary[1:])
    whole, by_line = np.zeros(len(reference), np.bool_), np.zeros(len(reference), np.bool_)
    _mark_subsequence(reference, summary, whole)
    for i in range(len(reference_lines) - 1):
        a, b = reference_lines[i], reference_lines[i + 1]
        for j in range(len(summary_lines) - 1):
            line = summary[summary_lines[j] : summary_lines[j + 1]]
            _mark_subsequence(reference[a:b], line, by_line[a:b])
    hits = np.array([unigrams, bigrams, whole.sum(), _shared(reference[by_line], summary)])
    return 2 * hits / np.maximum(np.array([total, total - 2, total, total]), 1)


@compiled
def _shared(left: Ints, right: Ints) -> int:
    """The size of the two multisets' intersection."""
    left, right = np.sort(left), np.sort(right)
    i = j = count = 0
    while i < len(left) and j < len(right):
        count += left[i] == right[j]
        i, j = i + (left[i] <= right[j]), j + (right[j] <= left[i])
    return count


@compiled
def _mark_subsequence(reference: Ints, summary: Ints, marks: Bools) -> None:
    """Mark a longest common subsequence in the reference, breaking ties as rouge-score does."""
    table = np.zeros((len(reference) + 1, len(summary) + 1), np.int32)
    for i in range(len(reference)):
        for j in range(len(summary)):
            same = reference[i] == summary[j]
            table[i + 1, j + 1] = table[i, j] + 1 if same else max(table[i, j + 1], table[i + 1, j])
    i, j = len(reference), len(summary)
    while i and j:
        if reference[i - 1] == summary[j - 1]:
            marks[i - 1] = True
            i, j = i - 1, j - 1
        elif table[i, j - 1] > table[i - 1, j]:
            j -= 1
        else:
            i -= 1
