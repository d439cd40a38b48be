"""ROUGE beside rouge-score, BERTScore for ten systems beside each alone, and the leaderboard.

The ratio is rouge-score's time over ours, at the length of text where that is least.
"""

import argparse
import gc
import random
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any, TypeVar

import orjson
from rouge_score.rouge_scorer import RougeScorer

from modeling.examples import Example, Source
from modeling.formats.files import open_paths
from modeling.formats.outputs import as_dataset, read_outputs
from modeling.metrics import tokens
from modeling.metrics.base import Scores, System
from modeling.metrics.bertscore import COQASUM
from modeling.metrics.comparisons import AgainstReferences
from modeling.metrics.registry import METRICS
from modeling.text import sentences
from perf import leaderboard

T = TypeVar("T")

DATA = Path(__file__).resolve().parents[2] / "shared/data"
WORDS = (20, 100)  # about a common summary, and a product's or a contrastive one
SYSTEMS = 10
PARTS = ("rouge", "bertscore", "leaderboard")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--only", choices=PARTS, help="time one part")
    parser.add_argument("--pairs", type=int, default=10_000, help="of texts, for ROUGE")
    parser.add_argument("--products", type=int, default=6, help="for BERTScore, up to 144")


def measure(options: argparse.Namespace) -> dict[str, Any]:
    parts: dict[str, Callable[[], dict[str, Any]]] = {
        "rouge": lambda: rouge(options.pairs),
        "bertscore": lambda: bertscore(options.products),
        "leaderboard": pages,
    }
    report = {name: part() for name, part in parts.items() if options.only in (None, name)}
    return {"ratio": next(iter(report.values()))["ratio"], **report}


def rouge(count: int) -> dict[str, Any]:
    cases = {f"{length}_words": _rouge_on(_pairs(count, length)) for length in WORDS}
    return {"ratio": min(case["ratio"] for case in cases.values()), "pairs": count, **cases}


def _pairs(count: int, length: int) -> list[tuple[str, str]]:
    """Cut stretches from all over the reviews. No text comes twice."""
    hotels = [orjson.loads(path.read_bytes()) for path in sorted(DATA.glob("tripadvisor/*.json"))]
    reviews = [review["Content"] for hotel in hotels for review in hotel["Reviews"]]
    # rouge-score drops letters outside ASCII, so only there can the two agree.
    words = [word for review in reviews for word in review.split() if word.isascii()]
    texts: dict[str, None] = {}
    chance = random.Random(0)
    while len(texts) < 2 * count:
        start = chance.randrange(len(words) - length)
        texts[" ".join(words[start : start + length])] = None
    return list(zip(list(texts)[:count], list(texts)[count:], strict=True))


def _rouge_on(pairs: list[tuple[str, str]]) -> dict[str, float]:
    scorer = RougeScorer(["rouge1", "rouge2", "rougeL"], use_stemmer=True)
    examples = [
        Example((Source(str(n), "", "", ()),), {"summary": (reference,)})
        for n, (reference, _) in enumerate(pairs)
    ]
    outputs = [{"summary": candidate} for _, candidate in pairs]
    tokens.forget_stems()  # Every word is stemmed afresh, inside the timing.
    [ours], seconds = _timed(lambda: METRICS["rouge"].score(examples, [outputs]))
    theirs, baseline = _timed(lambda: [scorer.score(*pair) for pair in pairs])
    differences = [
        abs((value or 0) - 100 * expected[column.key.removeprefix("summary.")].fmeasure)
        for column, values in ours.items()
        for value, expected in zip(values, theirs, strict=True)
    ]
    return {
        "ratio": baseline / seconds,
        "rouge_score_seconds": baseline,
        "seconds": seconds,
        "largest_difference": max(differences),
    }


def bertscore(count: int) -> dict[str, Any]:
    examples, systems = _ten_systems(count)
    ours, alone = AgainstReferences(COQASUM), AgainstReferences(replace(COQASUM, exact=True))
    for metric in (ours, alone):  # Loading the model is left out on both sides.
        metric.score(examples[:1], [systems[0][:1]])
    together, seconds = _timed(lambda: ours.score(examples, systems))
    apart, baseline = _timed(lambda: [alone.score(examples, [one])[0] for one in systems])
    errors = [
        [value - expected for value, expected in zip(_values(one), _values(other), strict=True)]
        for one, other in zip(together, apart, strict=True)
    ]
    return {
        "ratio": baseline / seconds,
        "systems": len(systems),
        "products": len(examples),
        "each_alone_seconds": baseline,
        "seconds": seconds,
        "largest_difference": {
            "of_a_system": max(abs(fmean(system)) for system in errors),
            "of_one_summary": max(abs(error) for system in errors for error in system),
        },
    }


def _ten_systems(count: int) -> tuple[list[Example], list[System]]:
    """Reorder the sentences of CoQASum's three published systems, so that no output comes twice."""
    paths = sorted(DATA.glob("coqasum/outputs/*.json"))
    published = [as_dataset(read_outputs(open_paths([path]))[:count]) for path in paths]
    systems: list[System] = []
    for n in range(SYSTEMS):
        turn, which = divmod(n, len(published))
        written = [sentences(summaries["summary"]) for summaries in published[which][1]]
        systems.append([{"summary": " ".join(one[turn:] + one[:turn])} for one in written])
    return published[0][0], systems


def pages() -> dict[str, Any]:
    parser = argparse.ArgumentParser()
    leaderboard.add_arguments(parser)
    return leaderboard.measure(parser.parse_args([]))


def _values(scores: Scores) -> Sequence[float]:
    return [value or 0 for values in scores.values() for value in values]


def _timed(work: Callable[[], T]) -> tuple[T, float]:
    gc.collect()  # so that neither side pays for the other's garbage
    start = time.perf_counter()
    return work(), time.perf_counter() - start
