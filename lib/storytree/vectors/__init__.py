"""Sentences become unit vectors."""

from functools import lru_cache

from storytree.settings import EmbedderSettings
from storytree.vectors.base import Embedder, Embedding, WordEmbedder, WordVectors


@lru_cache(maxsize=4)
def embedder_for(settings: EmbedderSettings) -> Embedder:
    if settings.kind == "gensim":
        from storytree.vectors.keyed import KeyedEmbedder

        return KeyedEmbedder(settings)
    if settings.kind == "sentence-transformers":
        from storytree.vectors.transformer import TransformerEmbedder

        return TransformerEmbedder(settings)
    from storytree.vectors.static import StaticEmbedder

    return StaticEmbedder(settings.name_weight)


__all__ = ["Embedder", "Embedding", "WordEmbedder", "WordVectors", "embedder_for"]
