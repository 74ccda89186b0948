"""Checks each given text, and readies it for analysis."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from storytree.errors import UnusableArticleError
from storytree.settings import TextSettings
from storytree.text.characters import CLASSES, LOWER
from storytree.text.html import plain_text
from storytree.text.languages import detect_language, iso_code

BATCH_CHARS = 500_000  # Small enough for the processor's cache, large enough to hide call costs.
_SURROGATE = re.compile("[\ud800-\udfff]")


class Article(NamedTuple):
    text: str
    title: str = ""
    language: str | None = None


def take_in(
    text: str | None,
    title: str | None,
    language: str | None,
    settings: TextSettings,
    stored: bool = False,
) -> Article:
    """Raises UnusableArticleError unless the text has a word and is within the limit."""
    if text is None:
        raise UnusableArticleError("empty_text")
    if not is_unicode(text):
        raise UnusableArticleError("invalid_text")
    if len(text) > settings.max_chars:
        raise UnusableArticleError("too_long")
    text = text if stored else plain_text(text)
    if not any(CLASSES[ord(character)] >= LOWER for character in text):
        raise UnusableArticleError("empty_text")
    language = settings.language or (language and iso_code(language)) or detect_language(text)
    return Article(text, _SURROGATE.sub(" ", title[:500]) if title else "", language)


def is_unicode(text: str) -> bool:
    """False for a text with lone surrogates, which is how Python marks undecodable bytes."""
    if text.isascii():
        return True
    try:
        text.encode("utf-16")
    except UnicodeEncodeError:
        return False
    return True


def in_batches(articles: Iterable[Article], chars: int = BATCH_CHARS) -> Iterator[list[Article]]:
    batch: list[Article] = []
    size = 0
    for article in articles:
        if batch and size + len(article.text) > chars:
            yield batch
            batch, size = [], 0
        batch.append(article)
        size += len(article.text)
    if batch:
        yield batch
