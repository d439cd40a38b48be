"""How often the aspect classifier is right, beside choosing the nearest description.

The ratio is that baseline's errors over ours with no labels, on the held-out sentences.
"""

import argparse
import csv
import random
import time
from pathlib import Path
from typing import Any

from modeling.aspects.definitions import Label, hotel_aspects
from modeling.aspects.training import train
from modeling.embeddings import DEFAULT_ENCODER, embed

SENTENCES = Path(__file__).resolve().parents[2] / "shared/data/aspects/hotel_sentences.csv"
TRAINING_SENTENCES = 3000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--file", type=Path, default=SENTENCES)
    parser.add_argument("--seed", type=int, default=0, help="of the split and of training")
    parser.add_argument("--encoder", default=DEFAULT_ENCODER)


def split(path: Path, seed: int) -> tuple[list[Label], list[Label]]:
    with path.open(encoding="utf-8", newline="") as file:
        labels = [Label(row["sentence"], row["aspect"]) for row in csv.DictReader(file)]
    random.Random(seed).shuffle(labels)
    return labels[:TRAINING_SENTENCES], labels[TRAINING_SENTENCES:]


def nearest_description(texts: list[str], model: str) -> list[str]:
    aspects = hotel_aspects()
    descriptions = embed([aspect.description for aspect in aspects], model=model)
    return [aspects[i].name for i in (embed(texts, model=model) @ descriptions.T).argmax(axis=1)]


def percent_right(chosen: list[str], labels: list[Label]) -> float:
    right = sum(aspect == label.aspect for aspect, label in zip(chosen, labels, strict=True))
    return 100 * right / len(labels)


def measure(options: argparse.Namespace) -> dict[str, Any]:
    taught, held_out = split(options.file, options.seed)
    everything, rest = [*taught, *held_out], slice(len(taught), None)
    texts = [label.sentence for label in everything]

    def scores(chosen: list[str]) -> dict[str, float]:
        return {
            "whole_file": percent_right(chosen, everything),
            "held_out": percent_right(chosen[rest], held_out),
        }

    baseline = scores(nearest_description(texts, options.encoder))
    start = time.perf_counter()
    classifier, _ = train(hotel_aspects(), model=options.encoder)
    no_labels = scores([choice.aspect for choice in classifier.classify(texts)])
    middle = time.perf_counter()
    classifier, _ = train(hotel_aspects(), taught, model=options.encoder, seed=options.seed)
    trained = percent_right([c.aspect for c in classifier.classify(texts[rest])], held_out)
    return {
        "ratio": (100 - baseline["held_out"]) / (100 - no_labels["held_out"]),
        "sentences": {"training": len(taught), "held_out": len(held_out)},
        "nearest_description": baseline,
        "no_labels": {**no_labels, "seconds": middle - start},
        "trained": {"held_out": trained, "seconds": time.perf_counter() - middle},
    }
