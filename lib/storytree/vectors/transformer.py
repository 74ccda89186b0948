"""Any sentence-transformers model as the embedder."""

from itertools import pairwise

import numpy as np

from storytree.errors import StorytreeError, require
from storytree.files import locate
from storytree.gpu import assigned_device
from storytree.numeric.arrays import normalise
from storytree.sentences import Batch
from storytree.settings import EmbedderSettings
from storytree.vectors.base import Embedding


class TransformerEmbedder:
    def __init__(self, settings: EmbedderSettings) -> None:
        library = require("sentence_transformers", "transformers")
        name = str(locate(str(settings.path), must_exist=False))
        try:
            self._model = library.SentenceTransformer(
                name, device="cpu", model_kwargs={"use_safetensors": True}
            )
        except (OSError, ValueError) as error:
            raise StorytreeError(
                f"Cannot load the sentence-transformers model {name}: {str(error).splitlines()[0]} "
                "embedder.path must name a folder or a Hugging Face model with safetensors weights."
            ) from error

    def embed(self, batch: Batch) -> Embedding:
        texts, device = batch.sentence_texts(), assigned_device() or "cpu"
        size = 10 if device == "cpu" else 256  # Sorted by length: small groups need little padding.
        # One call for each article: padding to a neighbour's length would change the last digits.
        vectors = [
            self._model.encode(texts[a:b], device=device, batch_size=size, show_progress_bar=False)
            for a, b in pairwise(batch.offsets.tolist())
        ]
        return Embedding(
            normalise(np.concatenate(vectors, dtype=np.float32)), np.diff(batch.content_offsets)
        )
