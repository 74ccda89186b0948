"""Labelled articles for training and evaluation."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from storytree.errors import StorytreeError, UnusableArticleError
from storytree.numeric.arrays import Floats, Ints, offsets_of
from storytree.numeric.hashing import hash_text
from storytree.sentences import Batch, Reader
from storytree.settings import TextSettings
from storytree.signals import Signals
from storytree.text.intake import Article, in_batches, take_in

_LABELS = {"roundup": True, "true": True, "1": True, "topical": False, "false": False, "0": False}


@dataclass(frozen=True)
class Example:
    article: Article
    is_roundup: bool = False
    starts: Sequence[int] | None = None  # Where stories begin, in characters, if that is known.
    group: str = ""  # Examples of one group never fall on both sides of a split.
    topic: str = ""
    reference: str = ""
    labelled: bool = False
    source: str = ""
    units: Sequence[int] | None = None  # Where a benchmark's own sentences begin.

    def bare(self) -> "Example":
        """Without its title and line breaks. Offsets stay as they are."""
        text = re.sub(r"[\r\n]", " ", self.article.text)
        return replace(self, article=Article(text, "", self.article.language))

    def bucket(self, buckets: int) -> int:
        """A stable split that does not depend on the file's order or other rows."""
        return hash_text(self.group) % buckets


def examples_of(rows: Iterable[Mapping[str, Any]], source: str = "") -> list[Example]:
    """The rows that have a usable text. docs/training.md describes their columns."""
    examples = []
    for row in rows:
        try:
            example = _from_sentences(row) if row.get("sentences") else _from_text(row, source)
        except UnusableArticleError:
            continue
        examples.append(replace(example, source=source))
    return examples


def _from_text(row: Mapping[str, Any], source: str) -> Example:
    starts = row.get("story_starts") or None
    # Offsets refer to the text as given, so that one keeps its markup.
    article = take_in(
        row["text"], row.get("title"), row.get("language"), TextSettings(), bool(starts)
    )
    label = None if row.get("label") is None else str(row["label"]).strip().lower()
    if label is not None and label not in _LABELS:
        raise StorytreeError(f"{source} has the label {row['label']!r}. Use roundup or topical.")
    return Example(
        article,
        _LABELS[label] if label else bool(starts) and len(starts or ()) > 1,
        starts,
        str(row.get("series") or row.get("id") or article.text[:200]),
        str(row.get("topic") or ""),
        row.get("reference") or "",
        labelled=bool(label or starts),
    )


def _from_sentences(row: Mapping[str, Any]) -> Example:
    """A segmentation benchmark's row, one sentence a line, so that lines give no clue."""
    lines = [" ".join(sentence.split()) + "\n" for sentence in row["sentences"]]
    units = offsets_of(list(map(len, lines)))[:-1]
    article, starts = Article("".join(lines), "", "en"), units[row["starts"]].tolist()
    return Example(article, True, starts, str(row.get("id")), labelled=True, units=units.tolist())


def rarity(kinds: Sequence[str]) -> Floats:
    """A weight for each example, from 1 to 4, so that a small kind is not drowned out."""
    _, index, sizes = np.unique(kinds, return_inverse=True, return_counts=True)
    weights: Floats = np.minimum(np.sqrt(sizes.max() / sizes), 4)[index]
    return weights


def signal_batches(
    examples: Sequence[Example], reader: Reader | None = None
) -> Iterator[tuple[Signals, Sequence[Example]]]:
    reader, done = reader or Reader(), 0
    for articles in in_batches(example.article for example in examples):
        yield Signals(articles, reader), examples[done : done + len(articles)]
        done += len(articles)


def start_sentences(batch: Batch, article: int, starts: Sequence[int]) -> Ints:
    """The positions of the sentences at or after these character offsets."""
    ends = batch.spans[batch.offsets[article] : batch.offsets[article + 1], 1]
    return np.unique(np.searchsorted(ends, starts, side="right").clip(max=len(ends) - 1))


def grouped_folds(examples: Sequence[Example], folds: int, by_group: bool = True) -> Ints:
    """A fold for each example, keeping groups whole and each kind of example evenly spread."""
    members: dict[str, list[int]] = {}
    for row, example in enumerate(examples):
        name = example.group if by_group else f"{hash_text(example.article.text)}"
        members.setdefault(name, []).append(row)
    sizes = np.zeros((3, folds))
    assigned = np.zeros(len(examples), np.int64)
    for name in sorted(members, key=lambda name: (-len(members[name]), hash_text(name))):
        rows = members[name]
        kind = max(examples[row].is_roundup + bool(examples[row].starts) for row in rows)
        assigned[rows] = fold = np.argmin(sizes[kind])
        sizes[kind, fold] += len(rows)
    return assigned
