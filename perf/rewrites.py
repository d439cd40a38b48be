"""CoQASum's chosen rewrites, recovered from `raw_summary` and put back beside their pairs."""

import json
import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from modeling.text import sentences, words

# Many rewrites have no full stop, so the next one starts in mid-sentence.
_UNMARKED_START = re.compile(r"(?<=[^\s,:;]) +(?=(?:This|These|The|There|It|They|You|Yes)\b)")


@dataclass(frozen=True)
class Rewrite:
    question: str
    answer: str
    text: str


@dataclass(frozen=True)
class Product:
    rewrites: list[Rewrite]
    raw_summary: str
    summaries: list[str]


def load(path: Path) -> list[Product]:
    products = []
    for record in json.loads(path.read_text(encoding="utf-8")):
        first_answers: dict[str, str] = {}
        for pair in record["qa_pair"]:
            first_answers.setdefault(pair["question"], pair["answer"])
        written = sentences(record["raw_summary"])
        parts = [part for sentence in written for part in _UNMARKED_START.split(sentence)]
        rewrites = align(list(first_answers.items()), parts)
        products.append(Product(rewrites, record["raw_summary"], record["summary"]))
    return products


def align(pairs: Sequence[tuple[str, str]], written: Sequence[str]) -> list[Rewrite]:
    """Give every sentence to a pair, keeping both in order, so that they share the most words."""
    likeness = _likeness([" ".join(pair) for pair in pairs], written)
    # For each pair, the best way to place the sentences so far with the last of them on it.
    paths: list[tuple[float, list[int]]] = [(0.0, [])] * len(pairs)
    for scores in likeness:
        bests = [max(paths[: owner + 1]) for owner in range(len(pairs))]
        paths = [
            (total + scores[owner], [*path, owner]) for owner, (total, path) in enumerate(bests)
        ]
    placed = zip(max(paths)[1], written, strict=True)
    return [
        Rewrite(pairs[owner][0], pairs[owner][1], " ".join(sentence for _, sentence in run))
        for owner, run in groupby(placed, key=lambda found: found[0])
    ]


def _likeness(sources: Sequence[str], written: Sequence[str]) -> list[list[float]]:
    """Weigh shared words by rarity. The checks' own stemming stays out of what measures them."""
    bags = [{word[:5] for word in words(source)} for source in sources]
    uses = Counter(word for bag in bags for word in bag)
    weight = {word: math.log((len(bags) + 1) / count) for word, count in uses.items()}
    said = [{word[:5] for word in words(sentence)} for sentence in written]
    return [
        [math.fsum(weight[word] for word in own & bag) / len(bag or "-") ** 0.25 for bag in bags]
        for own in said
    ]
