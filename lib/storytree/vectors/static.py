"""The default vectors: WordLlama's token table, summed over each word's subwords."""

from functools import cache
from hashlib import blake2b
from importlib.util import find_spec
from itertools import chain, compress
from pathlib import Path

import numpy as np
from safetensors import safe_open
from tokenizers import Tokenizer

from storytree.arrays import Floats, offsets_of
from storytree.errors import StorytreeError
from storytree.sentences import Batch
from storytree.text.lexicon import Lexicon, Word
from storytree.vectors.base import WordEmbedder, WordVectors

DIMENSIONS = 128  # The table was trained so that its leading dimensions stand alone.
_KNOWN_LANGUAGES, _AFTER_LATIN = ("en", "fr"), "\u0250"


@cache
def _subwords() -> tuple[Tokenizer, Floats]:
    # Only wordllama's files are used: importing it would reconfigure the user's logging.
    package = find_spec("wordllama")
    if package is None or package.origin is None:
        raise StorytreeError("The package wordllama is missing. Install storytree again with pip.")
    folder = Path(package.origin).parent
    tokenizer = Tokenizer.from_file(str(folder / "tokenizers/l2_supercat_tokenizer_config.json"))
    with safe_open(folder / "weights/l2_supercat_256.safetensors", "np") as weights:
        return tokenizer, weights.get_tensor("embedding.weight")[:, :DIMENSIONS]


def static_vectors(lexicon: Lexicon, new: slice) -> Floats:
    """A lexicon column with each word's vector."""
    words = lexicon.words[new]
    known = np.array(
        [w.language in _KNOWN_LANGUAGES and w.lower < _AFTER_LATIN for w in words], np.bool_
    )
    vectors = np.zeros((len(words), DIMENSIONS), np.float32)
    for rows, vectors_of in ((known, _from_subwords), (~known, _from_hashes)):
        if rows.any():
            vectors[rows] = vectors_of(list(compress(words, rows.tolist())))
    return vectors


def _from_subwords(words: list[Word]) -> Floats:
    tokenizer, table = _subwords()
    # Shouted words fall into meaningless pieces; short ones are mostly acronyms.
    spellings = (
        w.lower if len(w.lower) > 4 and w.spelling.isupper() else w.spelling for w in words
    )
    pieces = [[token.id for token in tokenizer.model.tokenize(f"▁{word}")] for word in spellings]
    rows = table[list(chain.from_iterable(pieces))].astype(np.float32)
    return np.add.reduceat(rows, offsets_of(list(map(len, pieces)))[:-1])


def _from_hashes(words: list[Word]) -> Floats:
    """A random direction for each stem, so that sentences are as alike as their words are.

    The table cuts other languages into letters, which would make all their sentences alike.
    """
    digests = b"".join(
        blake2b(w.stem.encode(), digest_size=DIMENSIONS // 8).digest() for w in words
    )
    signs = np.unpackbits(np.frombuffer(digests, np.uint8)).reshape(-1, DIMENSIONS) * 2.0 - 1
    # Short words are the frequent ones, and say less.
    sizes = np.array([min(len(word.lower.encode()), 7) for word in words])
    vectors: Floats = signs * sizes[:, None] / 6
    return vectors


def informativeness(lexicon: Lexicon, new: slice) -> Floats:
    """A word's vector is longer the more it says, which serves as idf for any vocabulary."""
    return np.minimum(np.linalg.norm(lexicon.column(static_vectors)[new], axis=1) / 12, 1.5)


class StaticEmbedder(WordEmbedder):
    def words(self, batch: Batch) -> WordVectors:
        tokens, content = batch.tokens, np.flatnonzero(batch.is_content)
        return WordVectors(
            tokens.lexicon.column(static_vectors),
            tokens.word_ids.take(content),
            batch.content_offsets,
            batch.is_name.take(content),
            batch.is_number.take(content),
            lambda row: tokens.lexicon.words[row].spelling,
        )
