"""Synthetic roundups by Choi's protocol, as the Summary Articles paper builds them."""

import random
from collections.abc import Sequence
from itertools import pairwise

from storytree.errors import StorytreeError
from storytree.numeric.arrays import offsets_of
from storytree.text.intake import Article
from storytree.training.corpus import Example, signal_batches

SEGMENTS = (2, 10)
SENTENCES = (3, 11)


class ChoiProtocol:
    """Each segment is a run of sentences from a random place in an article of another topic.

    An article without a topic counts as a topic of its own. Languages are never mixed.
    """

    def __init__(self, topical: Sequence[Example]) -> None:
        by_language: dict[str | None, dict[str, list[list[str]]]] = {}
        for signals, examples in signal_batches(topical):
            texts = [" ".join(text.split()) for text in signals.batch.sentence_texts()]
            for example, (a, b) in zip(examples, pairwise(signals.batch.offsets), strict=True):
                if b - a >= SENTENCES[0]:
                    topics = by_language.setdefault(example.article.language, {})
                    topics.setdefault(example.topic or example.group, []).append(texts[a:b])
        self._topics = {key: list(own.values()) for key, own in by_language.items() if len(own) > 1}
        self._sizes = [sum(map(len, topics)) for topics in self._topics.values()]
        if not self._topics:
            raise StorytreeError(
                f"Synthetic roundups need articles of {SENTENCES[0]} sentences or more on two "
                f"topics in one language, and these {len(topical)} have none. Give more articles."
            )

    def roundup(self, seed: str) -> Example:
        rng = random.Random(seed)
        language = rng.choices(list(self._topics), self._sizes)[0]
        topics, segments = self._topics[language], []
        for articles in rng.sample(topics, min(rng.randint(*SEGMENTS), len(topics))):
            sentences = rng.choice(articles)
            size = min(rng.randint(*SENTENCES), len(sentences))
            at = rng.randint(0, len(sentences) - size)
            segments.append(" ".join(sentences[at : at + size]) + " ")
        starts = offsets_of(list(map(len, segments)))[:-1].tolist()
        return Example(Article("".join(segments).rstrip(), "", language), True, starts, seed)
