"""The parts of a result row that the drawings read."""

from bisect import bisect_left
from collections.abc import Mapping
from typing import Any, NamedTuple, Self


class Sentence(NamedTuple):
    start: int
    end: int
    role: str
    boundary: float | None


class Merge(NamedTuple):
    a: int
    b: int
    distance: float
    salient: bool


class Pair(NamedTuple):
    birth: float
    death: float
    salient: bool


class Tree(NamedTuple):
    merges: list[Merge]
    pairs: list[Pair]


class Story(NamedTuple):
    sentences: range
    tree: Tree | None  # None where a report has cut the story short.


class Result(NamedTuple):
    title: str | None
    text: str
    language: str | None
    sentences: list[Sentence]
    stories: list[Story]
    summary: frozenset[int]

    @classmethod
    def from_row(cls, row: Mapping[str, Any]) -> Self:
        sentences = [
            Sentence(s["start_char"], s["end_char"], s["role"], s["boundary"])
            for s in row["sentences"]
        ]
        starts = [sentence.start for sentence in sentences]
        stories = [
            Story(
                range(bisect_left(starts, s["start_char"]), bisect_left(starts, s["end_char"])),
                None if tree is None else _tree(tree),
            )
            for s, tree in zip(row["stories"], row["trees"], strict=True)
        ]
        title = row.get("title")
        return cls(
            title if isinstance(title, str) and title.strip() else None,
            row["text"],
            row["language"],
            sentences,
            [story for story in stories if story.sentences],
            frozenset(map(int, row["summary_sentences"])),
        )

    def sentence_text(self, position: int) -> str:
        sentence = self.sentences[position]
        return self.text[sentence.start : sentence.end]


def _tree(tree: Mapping[str, Any]) -> Tree:
    merges = [
        Merge(m["sentence_a"], m["sentence_b"], m["distance"], m["salient"]) for m in tree["merges"]
    ]
    pairs = [
        Pair(pair["distance"], pair["distance"] + pair["persistence"], name == "salient_pairs")
        for name in ("salient_pairs", "irrelevant_pairs")
        for pair in tree[name]
    ]
    return Tree(merges, pairs)
