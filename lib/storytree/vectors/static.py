"""The default vectors: WordLlama's token table, summed over each word's subwords."""

from functools import cache
from hashlib import blake2b
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from safetensors import safe_open
from tokenizers import Tokenizer

from storytree.errors import StorytreeError
from storytree.numeric.arrays import Floats
from storytree.sentences import Batch
from storytree.text.lexicon import Lexicon
from storytree.vectors.base import WordEmbedder, WordVectors, sum_rows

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
    words = zip(lexicon.languages[new], lexicon.lowers[new], strict=True)
    known = np.array(
        [own in _KNOWN_LANGUAGES and lower < _AFTER_LATIN for own, lower in words], bool
    )
    vectors = np.zeros((len(known), DIMENSIONS), np.float32)
    for rows, vectors_of in ((known, _from_subwords), (~known, _from_hashes)):
        if rows.any():
            vectors[rows] = vectors_of(lexicon, (new.start + np.flatnonzero(rows)).tolist())
    return vectors


def _from_subwords(lexicon: Lexicon, ids: list[int]) -> Floats:
    tokenizer, table = _subwords()
    split, pieces, offsets = tokenizer.model.tokenize, [], [0]
    for word in ids:
        spelling, lower = lexicon.spellings[word], lexicon.lowers[word]
        # Shouted words fall into meaningless pieces; short ones are mostly acronyms.
        is_shouted = len(lower) > 4 and spelling.isupper()
        pieces += [token.id for token in split(f"▁{lower if is_shouted else spelling}")]
        offsets.append(len(pieces))
    rows, order = table[pieces].astype(np.float32), np.arange(len(pieces), dtype=np.uint32)
    return sum_rows(rows, order, np.array(offsets), np.ones(len(rows), np.float32))


def _from_hashes(lexicon: Lexicon, ids: list[int]) -> Floats:
    """A random direction for each stem, so that sentences are as alike as their words are.

    The table cuts other languages into letters, which would make all their sentences alike.
    """
    stems = (lexicon.stems[word].encode() for word in ids)
    digests = b"".join(blake2b(stem, digest_size=DIMENSIONS // 8).digest() for stem in stems)
    signs = np.unpackbits(np.frombuffer(digests, np.uint8)).reshape(-1, DIMENSIONS) * 2.0 - 1
    # Short words are the frequent ones, and say less.
    sizes = np.array([min(len(lexicon.lowers[word].encode()), 7) for word in ids])
    vectors: Floats = signs * sizes[:, None] / 6
    return vectors


def informativeness(lexicon: Lexicon, new: slice) -> Floats:
    """A word's vector is longer the more it says, which serves as idf for any vocabulary."""
    return np.minimum(np.linalg.norm(lexicon.column(static_vectors)[new], axis=1) / 12, 1.5)


class StaticEmbedder(WordEmbedder):
    def words(self, batch: Batch) -> WordVectors:
        tokens, content = batch.tokens, batch.content_words
        return WordVectors(
            tokens.lexicon.column(static_vectors),
            tokens.word_ids.take(content),
            batch.content_offsets,
            batch.is_name.take(content),
            batch.is_number.take(content),
            tokens.lexicon.spellings.__getitem__,
        )
