"""Sentence embeddings. Importing this module does not import torch."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from modeling import hub
from modeling.progress import Progress, silent

if TYPE_CHECKING:
    from sentence_transformers import SentenceTransformer

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_TEXTS_A_REPORT = 256


def embed(
    texts: Sequence[str], *, model: str = DEFAULT_ENCODER, progress: Progress = silent
) -> np.ndarray:
    """Return a unit-length row for each text. `model` is a name on the hub, or a folder."""
    return encode(shared_encoder(model), texts, progress)


def encode(
    encoder: "SentenceTransformer", texts: Sequence[str], progress: Progress = silent
) -> np.ndarray:
    vectors = np.empty((len(texts), encoder.get_embedding_dimension()), dtype=np.float32)
    for rows, batch in encode_in_batches(encoder, texts, progress):
        vectors[rows] = batch
    return vectors


def encode_in_batches(
    encoder: "SentenceTransformer", texts: Sequence[str], progress: Progress = silent
) -> Iterator[tuple[list[int], np.ndarray]]:
    """Yield positions and their vectors. Like lengths go together, to spare padding."""
    order = sorted(range(len(texts)), key=lambda row: len(texts[row]))
    for start in range(0, len(texts), _TEXTS_A_REPORT):
        rows = order[start : start + _TEXTS_A_REPORT]
        batch = [texts[row] for row in rows]
        yield rows, encoder.encode(batch, normalize_embeddings=True, show_progress_bar=False)
        progress(start + len(rows), len(texts), "Reading sentences")


@lru_cache(maxsize=2)
def shared_encoder(model: str) -> "SentenceTransformer":
    """Return an encoder that stays loaded. Never train it: other callers hold it too."""
    return load_encoder(model)


def load_encoder(model: str) -> "SentenceTransformer":
    """Load a new copy of an encoder, on the GPU if there is one."""
    from sentence_transformers import SentenceTransformer

    return hub.load(SentenceTransformer, model, role="sentence encoder")
