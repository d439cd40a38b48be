"""A trained classifier, and its file: NumPy arrays, so that loading one runs no code."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import IO, TYPE_CHECKING, NamedTuple

import numpy as np

from modeling.aspects.head import Head
from modeling.embeddings import encode_in_batches, load_encoder, shared_encoder
from modeling.progress import Progress, silent

if TYPE_CHECKING:
    from sentence_transformers import SentenceTransformer

_TUNED = "tuned."


class Choice(NamedTuple):
    aspect: str
    confidence: float


@dataclass(frozen=True)
class Classifier:
    aspects: tuple[str, ...]
    model: str  # the encoder before any fine-tuning
    head: Head
    tuned_weights: dict[str, np.ndarray] = field(default_factory=dict)

    def classify(self, texts: Sequence[str], progress: Progress = silent) -> list[Choice]:
        distinct = list(dict.fromkeys(texts))
        chosen: dict[str, Choice] = {}
        for rows, vectors in encode_in_batches(self._encoder, distinct, progress):
            chosen.update(zip((distinct[row] for row in rows), self.choose(vectors), strict=True))
        return [chosen[text] for text in texts]

    def choose(self, vectors: np.ndarray) -> list[Choice]:
        rows = self.head.probabilities(vectors)
        return [Choice(self.aspects[row.argmax()], float(row.max())) for row in rows]

    @cached_property
    def _encoder(self) -> "SentenceTransformer":
        if not self.tuned_weights:
            return shared_encoder(self.model)
        from modeling.aspects.finetuning import restore

        return restore(load_encoder(self.model), self.tuned_weights)

    def save(self, file: IO[bytes]) -> None:
        np.savez(
            file,
            allow_pickle=False,
            aspects=self.aspects,
            model=self.model,
            weights=self.head.weights,
            biases=self.head.biases,
            **{_TUNED + name: array for name, array in self.tuned_weights.items()},
        )

    @classmethod
    def load(cls, file: IO[bytes]) -> "Classifier":
        with np.load(file, allow_pickle=False) as stored:
            tuned = [name for name in stored if name.startswith(_TUNED)]
            return cls(
                tuple(stored["aspects"].tolist()),
                stored["model"].item(),
                Head(stored["weights"], stored["biases"]),
                {name.removeprefix(_TUNED): stored[name] for name in tuned},
            )
