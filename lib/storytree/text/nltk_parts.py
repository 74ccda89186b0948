"""NLTK's punkt models, stop words and word tokeniser, which the papers' recipes use."""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

from storytree.errors import StorytreeError, require

_NAMES = {"en": "english", "fr": "french", "de": "german", "es": "spanish"}
_CONTRACTIONS = (
    "cannot",
    "gimme",
    "gonna",
    "gotta",
    "lemme",
    "wanna",
)  # Plain words that it splits.


def _load(loader: Callable[[str], Any], language: str) -> Any:
    try:
        return loader(_NAMES.get(language, "english"))
    except LookupError as error:
        raise StorytreeError(
            "NLTK's data is missing. Run `python -m nltk.downloader punkt_tab stopwords`, "
            "or point NLTK_DATA at a folder that has both."
        ) from error


@cache
def punkt(language: str) -> Any:
    return _load(require("nltk.tokenize", "paper").PunktTokenizer, language)


@cache
def nltk_stop_words(language: str) -> frozenset[str]:
    corpus = require("nltk.corpus", "paper")
    return frozenset(_load(lambda name: corpus.stopwords.words(name), language))


def nltk_words(sentence: str) -> list[str]:
    """What NLTK's tokeniser gives, but from a cache of each piece between spaces."""
    pieces = sentence.split(" ")
    last = len(pieces) - 1  # The ending runs from the last word: only there is a full stop split.
    while last and not any(map(str.isalnum, pieces[last])):
        last -= 1
    if last == 0:
        return list(_tokens(sentence, False, False))
    words = list(_tokens(pieces[0], False, True))
    for piece in pieces[1:last]:
        words += _tokens(piece, True, True)
    return [*words, *_tokens(" ".join(pieces[last:]), True, False)]


@lru_cache(maxsize=200_000)
def _tokens(piece: str, follows: bool, precedes: bool) -> tuple[str, ...]:
    if piece.isalpha() and piece.isascii() and piece.lower() not in _CONTRACTIONS:
        return (piece,)
    tokens = _tokeniser().tokenize("x " * follows + piece + " x" * precedes)
    return tuple(tokens[follows : len(tokens) - precedes])


@cache
def _tokeniser() -> Any:
    return require("nltk.tokenize", "paper").NLTKWordTokenizer()
