"""Fine-tuning an encoder on labelled sentences. Importing this module imports torch."""

import random
from collections.abc import Sequence

import numpy as np
import torch
from sentence_transformers import SentenceTransformer
from sentence_transformers.util import batch_to_device
from torch.nn import functional
from transformers import get_linear_schedule_with_warmup

from modeling.aspects.head import Head
from modeling.progress import Progress

EPOCHS = 2
BATCH_SIZE = 32
LEARNING_RATE = 1e-4
_BATCHES_A_BUCKET = 16


def fine_tune(
    encoder: SentenceTransformer,
    head: Head,
    texts: Sequence[str],
    targets: Sequence[int],
    *,
    seed: int,
    progress: Progress,
) -> dict[str, np.ndarray]:
    """Train an encoder in place to suit a fitted head, and return the weights that changed.

    Starting from a fitted head, and not a random one, is what lets two epochs be enough.
    """
    torch.manual_seed(seed)
    tuned = _tunable(encoder)
    weights, biases = (
        torch.tensor(array, dtype=torch.float32, device=encoder.device)
        for array in (head.weights, head.biases)
    )
    shuffler = random.Random(seed)
    steps = [batch for _ in range(EPOCHS) for batch in batches(texts, shuffler)]
    optimizer = torch.optim.AdamW(tuned.values(), lr=LEARNING_RATE)
    schedule = get_linear_schedule_with_warmup(optimizer, len(steps) // 10, len(steps))
    encoder.train()
    for step, rows in enumerate(steps):
        progress(step, len(steps), "Fine-tuning the encoder")
        scores = functional.linear(_embed(encoder, [texts[row] for row in rows]), weights, biases)
        wanted = torch.tensor([targets[row] for row in rows], device=encoder.device)
        functional.cross_entropy(scores, wanted).backward()
        torch.nn.utils.clip_grad_norm_(tuned.values(), 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
    encoder.eval()
    return {name: weight.detach().cpu().numpy() for name, weight in tuned.items()}


def restore(encoder: SentenceTransformer, weights: dict[str, np.ndarray]) -> SentenceTransformer:
    """Put what `fine_tune` returned into a new copy of the same encoder."""
    with torch.no_grad():
        for name, array in weights.items():
            encoder.get_parameter(name).copy_(torch.tensor(array))
    return encoder


def batches(texts: Sequence[str], shuffler: random.Random) -> list[list[int]]:
    """Deal the rows into random batches of like length, since padding costs as much as text."""
    rows = shuffler.sample(range(len(texts)), len(texts))
    size = BATCH_SIZE * _BATCHES_A_BUCKET
    dealt = []
    for start in range(0, len(rows), size):
        bucket = sorted(rows[start : start + size], key=lambda row: len(texts[row]))
        dealt += [bucket[i : i + BATCH_SIZE] for i in range(0, len(bucket), BATCH_SIZE)]
    shuffler.shuffle(dealt)
    return dealt


def _tunable(encoder: SentenceTransformer) -> dict[str, torch.nn.Parameter]:
    """Freeze the embedding tables: they are half of a small encoder, and gain nothing."""
    for module in encoder.modules():
        if isinstance(module, torch.nn.Embedding):
            module.requires_grad_(False)
    return {name: weight for name, weight in encoder.named_parameters() if weight.requires_grad}


def _embed(encoder: SentenceTransformer, texts: list[str]) -> torch.Tensor:
    features = batch_to_device(encoder.preprocess(texts), encoder.device)
    return functional.normalize(encoder(features)["sentence_embedding"].float())
