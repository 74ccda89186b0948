"""NLTK's punkt models and stop words, which the papers' recipes use."""

from collections.abc import Callable
from functools import cache
from typing import Any

from storytree.errors import StorytreeError, require

_NAMES = {"en": "english", "fr": "french", "de": "german", "es": "spanish"}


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
