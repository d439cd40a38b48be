"""Training a classifier from the aspects' definitions and any labelled sentences."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from modeling.aspects.classifier import Choice, Classifier
from modeling.aspects.definitions import (
    LABELS_TO_FINE_TUNE,
    LABELS_TO_MEASURE,
    Definition,
    Label,
    comparable,
)
from modeling.aspects.head import Head, fit_head
from modeling.embeddings import DEFAULT_ENCODER, embed, encode, load_encoder
from modeling.progress import Progress, silent

_MOST_HELD_OUT = 300
# However many examples a definition has, it counts for as much as this many labels.
_DEFINITION_WEIGHT = 50


@dataclass(frozen=True)
class TrainingReport:
    labels: int
    is_fine_tuned: bool
    held_out: int
    held_out_right: int


class _Row(NamedTuple):
    text: str
    target: int
    importance: float


def train(
    aspects: Sequence[Definition],
    labels: Sequence[Label] = (),
    *,
    model: str = DEFAULT_ENCODER,
    seed: int = 0,
    progress: Progress = silent,
) -> tuple[Classifier, TrainingReport]:
    """Train, and measure on labels that were held out. The last head learns from those too."""
    names = tuple(aspect.name for aspect in aspects)
    taught, held_out = hold_out(labels, seed)
    rows = [*_definition_rows(aspects), *_label_rows(taught, names)]
    all_rows = [*rows, *_label_rows(held_out, names)]
    texts = [row.text for row in all_rows]
    vectors = embed(texts, model=model, progress=progress)
    tuned_weights: dict[str, np.ndarray] = {}
    if len(taught) + len(held_out) >= LABELS_TO_FINE_TUNE and len(names) > 1:
        tuned_weights, vectors = _fine_tune(model, rows, texts, vectors, seed, progress)
    head = _fit(rows, vectors)
    right = count_right(Classifier(names, model, head).choose(vectors[len(rows) :]), held_out)
    if held_out:
        head = _fit(all_rows, vectors)
    report = TrainingReport(len(taught) + len(held_out), bool(tuned_weights), len(held_out), right)
    return Classifier(names, model, head, tuned_weights), report


def hold_out(labels: Sequence[Label], seed: int) -> tuple[list[Label], list[Label]]:
    """Split into labels to teach and to measure on. A repeated sentence keeps its last label."""
    distinct = list({comparable(label.sentence): label for label in labels}.values())
    if len(distinct) < LABELS_TO_MEASURE:
        return distinct, []
    random.Random(seed).shuffle(distinct)
    count = min(len(distinct) // 5, _MOST_HELD_OUT)
    return distinct[count:], distinct[:count]


def count_right(choices: Sequence[Choice], labels: Sequence[Label]) -> int:
    return sum(choice.aspect == label.aspect for choice, label in zip(choices, labels, strict=True))


def _definition_rows(aspects: Sequence[Definition]) -> list[_Row]:
    rows = []
    for target, aspect in enumerate(aspects):
        texts = [text for text in (aspect.name, aspect.description, *aspect.examples) if text]
        rows += [_Row(text, target, _DEFINITION_WEIGHT / len(texts)) for text in texts]
    return rows


def _label_rows(labels: Sequence[Label], names: Sequence[str]) -> list[_Row]:
    return [_Row(label.sentence, names.index(label.aspect), 1.0) for label in labels]


def _fit(rows: Sequence[_Row], vectors: np.ndarray) -> Head:
    """Fit a head to the rows, whose vectors come first."""
    _, targets, importance = zip(*rows, strict=True)
    return fit_head(vectors[: len(rows)], targets, importance)


def _fine_tune(
    model: str,
    rows: Sequence[_Row],
    texts: Sequence[str],
    vectors: np.ndarray,
    seed: int,
    progress: Progress,
) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """Tune on the rows alone, and return the changed weights and new vectors for all the texts."""
    from modeling.aspects.finetuning import fine_tune

    encoder = load_encoder(model)
    targets = [row.target for row in rows]
    head = _fit(rows, vectors)
    weights = fine_tune(encoder, head, texts[: len(rows)], targets, seed=seed, progress=progress)
    return weights, encode(encoder, texts, progress)
