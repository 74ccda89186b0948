"""Builds roundups from one-story articles, in the many formats that publishers use."""

import random
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from storytree.arrays import normalise
from storytree.sentences.layout import OPENS_LINE
from storytree.text.intake import Article
from storytree.training.corpus import Example, signal_batches

Paragraphs = list[list[str]]

_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_GREETINGS = (
    "Good morning.",
    "Good morning, here is the news that you need to start {day}.",
    "Hello and welcome to the briefing for {day}.",
    "Here are the top stories this {day}.",
    "Happy {day}! We have plenty to get through, so let's begin.",
    "Want this in your inbox? Sign up here.",
    "It has been a busy few days. These are the stories that caught our eye.",
    "A look at what happened this week, and what is coming next.",
    "Today we cover {label}, {label} and more.",
)
_SIGN_OFFS = (
    "That's all for today. Thanks for reading.",
    "Have a great weekend, and see you next week.",
    "Got a tip or a question? Get in touch with the newsroom.",
    "Sign up to get this briefing every weekday morning.",
    "Enjoyed this? Forward it to a friend.",
)
_SECTIONS = (
    "In other news",
    "Also today",
    "What else we're watching",
    "In brief",
    "Quick hits",
    "Elsewhere",
    "And finally",
    "Sport",
    "Business",
    "Around the world",
)
_LINKS = ("Meanwhile,", "Elsewhere,", "In other news,", "Separately,", "And", "Also,", "Finally,")
_ADVERTS = ("Advertisement", "Read more", "Subscribe now for full access to our journalism.")
_HEADINGS = {
    "none": 30,
    "title": 22,
    "numbered title": 9,
    "numbered label": 7,
    "label": 10,
    "weekday": 3,
    "inline": 8,
    "bullet": 4,
    "ornament": 3,
    "numbered": 4,
}


class Source(NamedTuple):
    example: Example
    paragraphs: Paragraphs


class Synthesiser:
    def __init__(self, topical: Sequence[Example], seed: int) -> None:
        self._random = random.Random(seed)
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

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability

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
            return self._page([lines], source, False)
        parts: list[list[str]] = []
        style, at = self._style(), 0
        while at < len(paragraphs):
            size = self._random.randint(1, 6)
            part = paragraphs[at : at + size]
            lines = [" ".join(paragraph) for paragraph in part]
            parts.append(
                self._headed(lines, self._random.choice(lines), style, len(parts)) if at else lines
            )
            at += size
        return self._page(parts, source, False)

    def _roundup(self) -> Example:
        rng = self._random
        count = rng.choice((2, 2, 3, 3, 4, 4, 5, 5, 6, 7, 8, 10, 10, 12))
        sources, style = self._pick(count), self._style()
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
                lines[0] = f"{rng.choice(_LINKS)} {opener}{space}{rest}"
            if place == briefs_from:
                style = rng.choice(("none", "none", "bullet", "inline"))
            if place or self._chance(0.7):
                lines = self._headed(lines, source.example.article.title or lines[0], style, place)
            if place == briefs_from and english and self._chance(0.7):
                lines.insert(0, rng.choice(_SECTIONS))
            if self._chance(0.05):
                lines.append(rng.choice(_ADVERTS))
            if self._chance(0.06):
                lines.append(
                    rng.choice(("", "Related: ")) + rng.choice(sources).example.article.title
                )
            items.append(lines)
        if english and self._chance(0.25):
            items[-1].append(rng.choice(_SIGN_OFFS))
        return self._page(items, sources[0], True, self._preamble(sources) if english else [])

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
        page = self._page(items, sources[0], True)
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

    def _style(self) -> str:
        return self._random.choices(list(_HEADINGS), list(_HEADINGS.values()))[0]

    def _label(self, title: str, most: int = 4) -> str:
        words = [word.strip('.,:;"“”') for word in title.split()[:25]]
        size = self._random.randint(1, most)
        at = self._random.randrange(max(1, len(words) - size))
        label = " ".join(word for word in words[at : at + size + 1] if len(word) > 2) or "News"
        return label[0].upper() + label[1:]

    def _headed(self, lines: list[str], title: str, style: str, place: int) -> list[str]:
        title = title if len(title) < 120 and title[-1] != "." else self._label(title, 9)
        label, number = self._label(title), f"{place + 1}."
        above = {
            "title": title,
            "numbered title": f"{number} {title}",
            "numbered label": f"{number} {label}",
            "label": label.upper() if self._chance(0.15) else label,
            "weekday": _WEEKDAYS[place % 7],
            "ornament": "* * *",
        }
        if style in above:
            return [above[style], *lines]
        inline = label + self._random.choice(("::::.", "::: –"))[self._random.randrange(5)]
        before = {"inline": f"{inline} ", "bullet": "• ", "numbered": f"{number} "}
        return [before.get(style, "") + lines[0], *lines[1:]]

    def _preamble(self, sources: list[Source]) -> list[str]:
        if self._chance(0.6):
            return []
        titles = [source.example.article.title or source.paragraphs[0][0] for source in sources]
        lines = self._random.sample(_GREETINGS, self._random.randint(1, 2))
        day, label = self._random.choice(_WEEKDAYS), self._label(self._random.choice(titles))
        lines = [line.format(day=day, label=label) for line in lines]
        return lines + (
            [self._label(title, 7) for title in titles[:4]] if self._chance(0.25) else []
        )

    def _page(
        self, items: list[list[str]], lead: Source, is_roundup: bool, preamble: Sequence[str] = ()
    ) -> Example:
        gap = self._random.choice(("\n\n", "\n\n", "\n"))
        text, starts = "".join(line + gap for line in preamble), []
        for lines in items:
            starts.append(len(text))
            text += "".join(line + gap for line in lines)
        article = lead.example.article._replace(text=text)
        is_roundup &= len(items) > 1
        return Example(article, is_roundup, starts if is_roundup else None)
