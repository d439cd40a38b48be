"""Find near-duplicates among many texts, beside comparing every pair of them.

Each text is made of word runs from CoQASum's summaries. One in a hundred copies an earlier text,
with one word in twenty changed.
"""

import argparse
import json
import random
import time
from itertools import combinations
from pathlib import Path
from typing import Any

from modeling.authorship.duplicates import Index, Origin, triples
from modeling.authorship.outliers import Material
from modeling.text import words

DATA = Path(__file__).resolve().parents[2] / "shared/data"
RUNS, RUN_WORDS, PAIRED = 12, 4, 500


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--texts", type=int, default=100_000)


def _texts(count: int) -> tuple[list[list[str]], set[int]]:
    products = json.loads((DATA / "coqasum/qa_summary_filtered_train.json").read_bytes())
    pool = [word for product in products for text in product["summary"] for word in words(text)]
    dice, planted = random.Random(0), set(range(99, count, 100))
    texts: list[list[str]] = []
    for number in range(count):
        if number in planted:
            original = enumerate(dice.choice(texts), start=1)
            texts.append([word if at % 20 else dice.choice(pool) for at, word in original])
        else:
            starts = dice.sample(range(len(pool) - RUN_WORDS), RUNS)
            texts.append([word for at in starts for word in pool[at : at + RUN_WORDS]])
    return texts, planted


def _seconds_a_pair(texts: list[list[str]]) -> float:
    pairs = list(combinations(map(triples, texts[:PAIRED]), 2))
    started = time.process_time()
    for ours, theirs in pairs:
        len(ours & theirs)
    return (time.process_time() - started) / len(pairs)


def measure(options: argparse.Namespace) -> dict[str, Any]:
    texts, planted = _texts(options.texts)
    index, nothing, started = Index(), Material([]), time.process_time()
    for number, text in enumerate(texts):
        index.add(Origin(number, "text", number, number), text, nothing)
    found = {match.text.response for match in index.matches()}
    seconds, pairs = time.process_time() - started, len(texts) * (len(texts) - 1) // 2
    return {
        "ratio": pairs * _seconds_a_pair(texts) / seconds,
        "cpu_seconds": seconds,
        "pairs": pairs,
        "pairs_compared": sum(1 for _ in index.candidates()),
        "planted": len(planted),
        "planted_found": len(found & planted),
        "others_found": len(found - planted),
    }
