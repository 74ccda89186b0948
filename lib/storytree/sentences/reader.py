"""Turns texts into batches of sentences, keeping the cache of words bounded."""

from collections.abc import Sequence

from storytree.sentences.batch import Batch, Splitter
from storytree.sentences.rules import RuleSplitter
from storytree.settings import SentenceSettings
from storytree.text.languages import FALLBACK
from storytree.text.lexicon import MAX_WORDS, Lexicon


class Reader:
    def __init__(self, settings: SentenceSettings | None = None) -> None:
        self._splitter = _make_splitter(settings or SentenceSettings())
        self._lexicon = Lexicon()

    def read(self, texts: Sequence[str], languages: Sequence[str | None]) -> Batch:
        if len(self._lexicon) > MAX_WORDS:
            self._lexicon = Lexicon()
        known = [language or FALLBACK for language in languages]
        try:
            tokens = self._lexicon.tokenise(texts, known)
        except BaseException:
            self._lexicon = Lexicon()  # An interrupt may have left ids without their words.
            raise
        return self._splitter.split(tokens)


def _make_splitter(settings: SentenceSettings) -> Splitter:
    if settings.splitter == "punkt":
        from storytree.sentences.punkt import PunktSplitter

        return PunktSplitter()
    return RuleSplitter(settings.abbreviations)
