"""Users' word2vec, GloVe and fastText files, read through gensim and then memory-mapped."""

import re
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from storytree.errors import StorytreeError, require
from storytree.files import cache_folder, digest_of, locate
from storytree.numeric.arrays import Ints, count_in, offsets_of
from storytree.sentences import Batch
from storytree.settings import EmbedderSettings
from storytree.text.lexicon import Lexicon
from storytree.text.nltk_parts import nltk_stop_words, nltk_words
from storytree.vectors.base import WordEmbedder, WordVectors

_FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")
_VECTORS, _WORDS = "vectors.npy", "words.txt"


class KeyedEmbedder(WordEmbedder):
    def __init__(self, settings: EmbedderSettings) -> None:
        super().__init__(settings.name_weight)
        folder = mappable(locate(str(settings.path)))
        self._table = np.asarray(np.load(folder / _VECTORS, mmap_mode="r"))
        words = (folder / _WORDS).read_bytes().decode().split("\n")
        self._rows = dict(zip(words, range(len(words)), strict=True))
        self._spell = words.__getitem__
        self._use_nltk = settings.words == "nltk"
        if self._use_nltk:
            nltk_stop_words("en")

    def words(self, batch: Batch) -> WordVectors:
        if self._use_nltk:
            return self._nltk_words(batch)
        rows = batch.tokens.per_word(self._row_column)
        kept = batch.is_content & (rows >= 0)
        offsets = count_in(kept, batch.word_offsets)
        return WordVectors(
            self._table,
            rows[kept],
            offsets,
            batch.is_name[kept],
            batch.is_number[kept],
            self._spell,
        )

    def _row_column(self, lexicon: Lexicon, new: slice) -> Ints:
        return np.array(list(map(self._row, lexicon.spellings[new])), np.int32)

    def _row(self, word: str) -> int:
        row = self._rows.get(word)
        return self._rows.get(word.lower(), -1) if row is None else row

    def _nltk_words(self, batch: Batch) -> WordVectors:
        found, lengths = [], []
        for text, article in zip(batch.sentence_texts(), batch.articles.tolist(), strict=True):
            stop_words = nltk_stop_words(batch.tokens.languages[article])
            kept = [
                (row, place > 0 and word[0].isupper(), word[0].isdigit())
                for place, word in enumerate(nltk_words(text))
                if word.lower() not in stop_words
                and (word.isalnum() or any(map(str.isalnum, word)))
                and (row := self._row(word)) >= 0
            ]
            found += kept
            lengths.append(len(kept))
        rows, is_name, is_number = np.array(found, np.int32).reshape(-1, 3).T.copy()
        return WordVectors(
            self._table, rows, offsets_of(lengths), is_name > 0, is_number > 0, self._spell
        )


def mappable(path: Path) -> Path:
    """A folder with the file's vectors in a form that maps into memory. It is made once."""
    if (path / _VECTORS).exists():
        return path
    folder = cache_folder() / f"vectors-{digest_of(path)[:24]}"
    if not folder.exists():
        keyed = _read(path)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            staged = Path(scratch, "staged")
            staged.mkdir()
            np.save(
                staged / _VECTORS,
                np.nan_to_num(keyed.vectors.astype(np.float32, copy=False), copy=False),
            )
            words = (str(word).replace("\n", " ") for word in keyed.index_to_key)
            (staged / _WORDS).write_bytes("\n".join(words).encode())
            try:
                staged.rename(folder)
            except OSError:
                if not folder.exists():  # Otherwise another process got there first.
                    raise
    return folder


def _read(path: Path) -> Any:
    models = require("gensim.models", "vectors")
    try:
        with require("gensim.utils", "vectors").open(path, "rb") as file:
            head = file.readline(100_000)
        if head.startswith(_FASTTEXT_MAGIC):
            return models.fasttext.load_facebook_vectors(str(path))
        has_header = re.fullmatch(rb"\d+ \d+\s*", head) is not None
        return models.KeyedVectors.load_word2vec_format(
            path, binary=".bin" in path.suffixes, no_header=not has_header
        )
    except (OSError, ValueError, EOFError, IndexError) as error:
        raise StorytreeError(
            f"Cannot read word vectors from {path}: {error}. embedder.path must name a word2vec, "
            "GloVe or fastText file, with .bin in its name if it is binary."
        ) from error
