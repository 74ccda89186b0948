"""The one pipeline: texts in, an Arrow table out. Every interface calls it."""

import logging
from collections.abc import Sequence
from functools import lru_cache
from threading import Lock

import numpy as np
import pyarrow as pa

from storytree.errors import StorytreeError, UnusableArticleError
from storytree.results import error_rows, result_rows
from storytree.schema import RESULT
from storytree.sentences import Reader
from storytree.settings import Settings
from storytree.signals import Signals
from storytree.stories import StoryFinder
from storytree.summaries import Stories, make_summariser
from storytree.summaries.length import summarise
from storytree.text.intake import Article, in_batches, is_unicode, take_in
from storytree.trees.coherence import coherence_of
from storytree.versions import own_files_digest

logger = logging.getLogger("storytree")
Strings = Sequence[str | None]
_PROBE = Article("Rain closed the hill road. Crews cleared the road. Buses ran late.", "Rain", "en")


class Pipeline:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._reader = Reader(settings.sentences)
        self._finder = StoryFinder(settings)
        self._summariser = make_summariser(settings.summary)
        self._lock = Lock()  # The reader's cache of words is shared between calls.
        # A fault that is no article's own shows here, rather than as a night of rejects.
        self._analyze([_PROBE])

    def analyze(
        self,
        texts: Strings,
        titles: Strings | None = None,
        languages: Strings | None = None,
        *,
        stored: bool = False,
    ) -> pa.Table:
        """One row for each text, in order. A text that cannot be used has its `error` set.

        `stored` texts have had their markup removed, and must not lose more.
        """
        missing = [None] * len(texts)
        articles: dict[int, Article] = {}
        reasons: dict[int, str] = {}
        for row, given in enumerate(
            zip(texts, titles or missing, languages or missing, strict=True)
        ):
            try:
                articles[row] = take_in(*given, self._settings.text, stored)
            except Exception as error:
                reasons[row] = _reason(error)
        with self._lock:
            parts = [
                rows for batch in in_batches(articles.values()) for rows in self._isolate(batch)
            ]
        if not reasons:
            return pa.Table.from_batches(parts, RESULT)
        unusable = [
            text if text is None or is_unicode(text) else None
            for text in map(texts.__getitem__, reasons)
        ]
        parts.append(error_rows(unusable, list(reasons.values())))
        return pa.Table.from_batches(parts).take(np.argsort([*articles, *reasons]))

    def _isolate(self, articles: list[Article]) -> list[pa.RecordBatch]:
        """Analyse a batch; if that fails, each article alone, so that only the culprit is lost."""
        try:
            return [self._analyze(articles)]
        except Exception as error:
            if len(articles) == 1:
                return [error_rows([articles[0].text], [_reason(error)])]
        return [rows for article in articles for rows in self._isolate([article])]

    def _analyze(self, articles: list[Article]) -> pa.RecordBatch:
        settings, signals = self._settings, Signals(articles, self._reader)
        found = self._finder.find(signals)
        stories = Stories.grown(signals, found.cuts, settings)
        summaries = summarise(stories, self._summariser, settings.summary)
        coherence = coherence_of(stories.forest, found.cuts, signals.batch.offsets)
        return result_rows(stories, found, summaries, coherence)


def _reason(error: Exception) -> str:
    """The reason code for an article's failure. A failure that is not the article's is raised."""
    if isinstance(error, UnusableArticleError):
        return error.reason
    if isinstance(error, StorytreeError | ImportError | OSError):
        raise error
    logger.error("An article could not be analysed", exc_info=error)
    return "analysis_failed"


def pipeline_for(settings: Settings) -> Pipeline:
    """The process's pipeline for these settings, so that models load once."""
    return _pipeline(settings, own_files_digest(settings))


@lru_cache(maxsize=8)
def _pipeline(settings: Settings, files_digest: str) -> Pipeline:
    return Pipeline(settings)
