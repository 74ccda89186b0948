"""Builds roundups from one-story articles: which articles, and how much of each."""

import random
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from storytree.numeric.arrays import normalise
from storytree.sentences.layout import OPENS_LINE
from storytree.text.intake import Article
from storytree.training.corpus import Example, signal_batches
from storytree.training.typesetter import ADVERTS, LINKS, SECTIONS, SIGN_OFFS, Typesetter

Paragraphs = list[list[str]]


class Source(NamedTuple):
    example: Example
    paragraphs: Paragraphs


class Synthesiser:
    def __init__(self, topical: Sequence[Example], seed: int) -> None:
        self._random = random.Random(seed)
        self._setter = Typesetter(self._random)
        self._chance = self._setter.chance
        self.sources: list[Source] = []
        centres = []
        for signals, examples in signal_batches(topical):
            batch = signals.batch
            texts, opens = batch.sentence_texts(), (batch.layout & OPENS_LINE).tolist()
            centres.append(np.add.reduceat(signals.embedding().vectors, batch.offsets[:-1]))
            for example, (a, b) in zip(examples, pairwise(batch.offsets.tolist()), strict=True):
                cuts = [s for s in range(a, b) if opens[s]]
                if len(cuts) == 1:
                    cuts = [s for s in range(a, b) if s == a or self._chance(0.6)]
                self.sources.append(Source(example, [texts[i:j] for i, j in pairwise([*cuts, b])]))
        self._centres = normalise(np.concatenate(centres))
        self._pools: dict[tuple[str | None, str], list[int]] = {}
        for row, (example, _) in enumerate(self.sources):
            for topic in {"", example.topic}:
                self._pools.setdefault((example.article.language, topic), []).append(row)

    def example(self) -> Example:
        kinds = (self._one_story, self._roundup, self._unmarked_run)
        example = self._random.choices(kinds, (36, 39, 25))[0]()
        if self._chance(0.3):
            example = example.bare()
        text, title, language = example.article
        if self._chance(0.04) and text.isascii():
            text = text.lower()
        article = Article(text, title if self._chance(0.7) else "", language)
        return Example(article, example.is_roundup, example.starts)

    def _one_story(self) -> Example:
        """An article as it is, thinned out to a terse one, or dressed in a roundup's headings."""
        source = self._random.choice(self.sources)
        if self._chance(0.35):
            return source.example
        paragraphs = source.paragraphs
        if self._chance(0.65):
            density, lead = self._random.choice((1, 0.7, 0.5, 0.35)), self._chance(0.75)
            kept = paragraphs[:lead] + [p for p in paragraphs[1:] if self._chance(density)]
            lines = [" ".join(p) for p in (kept or paragraphs)[: self._random.randint(2, 20)]]
            return self._setter.page([lines], source.example.article, False)
        parts: list[list[str]] = []
        style, at = self._setter.style(), 0
        while at < len(paragraphs):
            size = self._random.randint(1, 6)
            part = paragraphs[at : at + size]
            lines = [" ".join(paragraph) for paragraph in part]
            parts.append(
                self._setter.headed(lines, self._random.choice(lines), style, len(parts))
                if at
                else lines
            )
            at += size
        return self._setter.page(parts, source.example.article, False)

    def _roundup(self) -> Example:
        rng = self._random
        count = rng.choice((2, 2, 3, 3, 4, 4, 5, 5, 6, 7, 8, 10, 10, 12))
        sources, style = self._pick(count), self._setter.style()
        english = sources[0].example.article.language == "en"
        typical, evenness = rng.choice((2, 3, 4, 5, 6, 7, 9, 12)), rng.uniform(0.1, 0.7)
        briefs_from = rng.randint(1, count) if self._chance(0.35) else count
        squeeze, from_lead = self._chance(0.35), rng.choice((1, 1, 0.8, 0.2))
        linked = rng.choice((0, 0, 0.1, 0.5)) * english
        items = []
        for place, source in enumerate(sources):
            size = typical * rng.lognormvariate(0, evenness)
            if place >= briefs_from:
                size = rng.choice((1, 1, 2, 2, 3))
            elif place == 0 and self._chance(0.3):
                size += rng.randint(3, 25)
            lines = self._excerpt(source.paragraphs, max(1, round(size)), self._chance(from_lead))
            if squeeze or place >= briefs_from:
                lines = [" ".join(lines)]
            if place and self._chance(linked):
                opener, space, rest = lines[0].partition(" ")
                opener = opener.lower() if opener in ("The", "A", "An") else opener
                lines[0] = f"{rng.choice(LINKS)} {opener}{space}{rest}"
            if place == briefs_from:
                style = rng.choice(("none", "none", "bullet", "inline"))
            if place or self._chance(0.7):
                lines = self._setter.headed(
                    lines, source.example.article.title or lines[0], style, place
                )
            if place == briefs_from and english and self._chance(0.7):
                lines.insert(0, rng.choice(SECTIONS))
            if self._chance(0.05):
                lines.append(rng.choice(ADVERTS))
            if self._chance(0.06):
                lines.append(
                    rng.choice(("", "Related: ")) + rng.choice(sources).example.article.title
                )
            items.append(lines)
        if english and self._chance(0.25):
            items[-1].append(rng.choice(SIGN_OFFS))
        titles = [source.example.article.title or source.paragraphs[0][0] for source in sources]
        preamble = self._setter.preamble(titles) if english else []
        return self._setter.page(items, sources[0].example.article, True, preamble)

    def _unmarked_run(self) -> Example:
        """Excerpts end to end, as in a transcript: only the subject shows where one begins."""
        rng = self._random
        sources = self._pick(rng.randint(3, 12), unrelated=self._chance(0.85))
        shortest, longest = rng.choice(((3, 11), (3, 11), (3, 6), (5, 9), (3, 15), (8, 14)))
        density = rng.choice((1, 1, 0.6, 0.35))
        from_lead, items = rng.choice((0, 0, 0.3)), []
        for source in sources:
            sentences = [[sentence] for paragraph in source.paragraphs for sentence in paragraph]
            # Thinned out, news repeats itself as little as looser prose does.
            sentences = [s for s in sentences if self._chance(density)] or sentences
            size = rng.randint(shortest, longest)
            items.append(self._excerpt(sentences, size, self._chance(from_lead)))
        page = self._setter.page(items, sources[0].example.article, True)
        return (
            page.bare()
            if self._chance(0.3)
            else replace(page, article=page.article._replace(title=""))
        )

    def _pick(self, count: int, unrelated: bool = False) -> list[Source]:
        """Unrelated articles, or ones of a topic, or near neighbours as in a one-beat digest."""
        rng = self._random
        first = rng.randrange(len(self.sources))
        example, relation = self.sources[first].example, 0.5 if unrelated else rng.random()
        pool = self._pools[example.article.language, example.topic if relation < 0.35 else ""]
        if relation > 0.75:
            sample = np.array(rng.sample(pool, min(len(pool), 600)))
            pool = sample[np.argsort(-self._centres[sample] @ self._centres[first])[1:30]].tolist()
        others = [row for row in rng.sample(pool, min(len(pool), count)) if row != first]
        return [self.sources[row] for row in [first, *others][:count]]

    def _excerpt(self, paragraphs: Paragraphs, size: int, from_lead: bool) -> list[str]:
        at = 0 if from_lead else self._random.randrange(max(1, len(paragraphs) - size))
        while at < len(paragraphs) - 1 and len(" ".join(paragraphs[at])) < 60:
            at += 1
        lines = []
        for paragraph in paragraphs[at:]:
            if size > 0:
                lines.append(" ".join(paragraph[:size]))
            size -= len(paragraph)
        return lines
