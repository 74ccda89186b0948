"""NLTK's punkt, the Story Trees paper's splitter."""

import numpy as np

from storytree.numeric.arrays import offsets_of
from storytree.sentences.batch import Batch
from storytree.text.lexicon import Tokens
from storytree.text.nltk_parts import punkt


class PunktSplitter:
    def __init__(self) -> None:
        punkt("en")

    def split(self, tokens: Tokens) -> Batch:
        found = [
            list(punkt(language).span_tokenize(text))
            for text, language in zip(tokens.texts, tokens.languages, strict=True)
        ]
        spans = np.array([span for spans in found for span in spans], np.int64).reshape(-1, 2)
        counts = [len(spans) for spans in found]
        starts, ends = spans.T + np.repeat(tokens.text_offsets[:-1], counts)
        word_offsets = np.append(np.searchsorted(tokens.word_starts, starts), len(tokens.word_ids))
        kept = np.flatnonzero(np.diff(word_offsets))  # Punkt makes sentences of stray marks.
        offsets = np.searchsorted(kept, offsets_of(counts))
        word_offsets = np.append(word_offsets[kept], word_offsets[-1])
        return Batch(tokens, starts[kept], ends[kept], word_offsets, offsets)
