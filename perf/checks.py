"""How often the rewrite checks fire on CoQASum's chosen rewrites, and on spoiled ones.

The ratio is the errors of a literal reading of the paper's criteria over those of our checks.
Errors are the mean of two rates: chosen rewrites flagged, and spoiled ones passed.
"""

import argparse
import random
import re
import string
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from rapidfuzz.distance import LCSseq

from modeling.keywords import content_words
from modeling.qa.checks import CHECKS, check_rewrite, is_poor
from modeling.qa.polishing import changes, review_summary
from modeling.text import sentences, words
from perf.rewrites import Product, Rewrite, load

FILE = Path(__file__).resolve().parents[2] / "shared/data/coqasum/qa_summary_filtered_val.json"
STOP_AFTER, CAREER = 10, 200

Spoiler = Callable[[Rewrite, Rewrite, random.Random], str | None]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--file", type=Path, default=FILE)
    parser.add_argument("--seed", type=int, default=0, help="of the spoiled rewrites")


def changed_number(own: Rewrite, _: Rewrite, draw: random.Random) -> str | None:
    if not (numbers := list(re.finditer(r"\b\d+\b", own.text))):
        return None
    found = draw.choice(numbers)
    return (
        f"{own.text[: found.start()]}{int(found[0]) + draw.randint(1, 9)}{own.text[found.end() :]}"
    )


def changed_unit(own: Rewrite, *_: object) -> str | None:
    text, done = re.subn(r"(?<=\d )(inch(es)?|pounds|lbs|hours|mm)\b", "yards", own.text, count=1)
    return text if done else None


def negation_removed(own: Rewrite, *_: object) -> str | None:
    plain = re.sub(r"\bcan(?:['’]t|not)", "can not", re.sub(r"\bwon['’]t", "will not", own.text))
    text, done = re.subn(r" not\b|n['’]t\b", "", plain, count=1)
    return text if done else None


def negation_added(own: Rewrite, *_: object) -> str | None:
    verb = r"\b(is|are|will|can|does)\b(?! not?\b|['’])"
    text, done = re.subn(verb, r"\1 not", own.text, count=1)
    return text if done else None


def gibberish(_: Rewrite, __: Rewrite, draw: random.Random) -> str:
    lengths = [draw.randint(3, 8) for _ in range(8)]
    return " ".join("".join(draw.choices(string.ascii_lowercase, k=n)) for n in lengths)


# Each takes a rewrite and one of another product, and gives None where it cannot apply.
LAZY: dict[str, Spoiler] = {
    "answer_pasted": lambda own, *_: own.answer,
    "question_pasted": lambda own, *_: own.question,
    "pair_pasted": lambda own, *_: f"{own.question} {own.answer}",
    "another_pairs_rewrite": lambda _, other, __: other.text,
    "stock_sentence": lambda *_: "This product works well.",
    "gibberish": gibberish,
    "one_word": lambda own, *_: max(words(own.question), key=len, default=None),
    "key_words": lambda own, *_: " ".join(content_words(own.question)[:3]),
}
CORRUPTED: dict[str, Spoiler] = {
    spoil.__name__: spoil
    for spoil in (changed_number, changed_unit, negation_removed, negation_added)
}


def codes(rewrite: Rewrite) -> list[str]:
    return [fault.code for fault in check_rewrite(rewrite.question, rewrite.answer, rewrite.text)]


def poor(rewrite: Rewrite) -> bool:
    return is_poor(check_rewrite(rewrite.question, rewrite.answer, rewrite.text))


def literal_fault(rewrite: Rewrite) -> bool:
    """The baseline: each of the paper's six criteria as one plain rule."""
    written, source = words(rewrite.text), words(f"{rewrite.question} {rewrite.answer}")
    return (
        LCSseq.similarity(source, written) >= 0.9 * len(written)
        or bool({"yes", "no", "i", "me", "my", "we", "us", "our"} & set(written))
        or "?" in rewrite.text
        or written[0] in ("what", "which", "who", "how", "why", "when", "where", "it", "they")
        or not set(content_words(rewrite.question)) & set(written)
    )


def percent(outcomes: Iterable[object]) -> float:
    return 100 * fmean(map(bool, outcomes))


def spoiled(spoil: Spoiler, rewrites: Sequence[Rewrite], seed: int) -> list[Rewrite]:
    draw, far = random.Random(seed), len(rewrites) // 2
    texts = (spoil(own, rewrites[index - far], draw) for index, own in enumerate(rewrites))
    pairs = zip(rewrites, texts, strict=True)
    return [Rewrite(own.question, own.answer, text) for own, text in pairs if text]


def percent_stopped(percent_poor: float) -> float:
    """The chance of being stopped within CAREER rewrites, if each is poor independently."""
    rate, working = percent_poor / 100, [1.0]  # By the number of poor rewrites so far.
    for done in range(1, CAREER + 1):
        steps = zip([*working, 0], [0, *working], strict=True)
        working = [same * (1 - rate) + fewer * rate for same, fewer in steps]
        if done >= STOP_AFTER:
            working = working[: (done + 1) // 2]
    return 100 * (1 - sum(working))


def rewrite_rates(products: Sequence[Product], seed: int) -> dict[str, Any]:
    chosen = [rewrite for product in products for rewrite in product.rewrites]
    fired = [codes(rewrite) for rewrite in chosen]
    # Only rewrites that pass are corrupted, so that a catch is the corruption's doing.
    clean = [rewrite for rewrite, found in zip(chosen, fired, strict=True) if not found]
    lazy = {name: spoiled(spoil, chosen, seed) for name, spoil in LAZY.items()}
    corrupted = {name: spoiled(spoil, clean, seed) for name, spoil in CORRUPTED.items()}

    def errors(flags: Callable[[Rewrite], object]) -> float:
        caught = fmean(percent(map(flags, cases)) for cases in (lazy | corrupted).values())
        return (percent(map(flags, chosen)) + 100 - caught) / 2

    def outcome(cases: Sequence[Rewrite]) -> dict[str, float]:
        rate = percent(map(poor, cases))
        flagged = percent(map(codes, cases))
        return {"any": flagged, "poor": rate, "stopped": percent_stopped(rate)}

    return {
        "ratio": errors(literal_fault) / errors(codes),
        "rewrites": len(chosen),
        "chosen_percent": {code: percent(code in found for found in fired) for code in CHECKS}
        | outcome(chosen)
        | {"literal_baseline": percent(map(literal_fault, chosen))},
        "lazy_percent": {name: outcome(cases) for name, cases in lazy.items()},
        "corrupted": {
            name: {
                "cases": len(cases),
                "caught_percent": percent("changed_fact" in codes(case) for case in cases),
            }
            for name, cases in corrupted.items()
        },
    }


def polishing_rates(products: Sequence[Product], seed: int) -> dict[str, Any]:
    draw = random.Random(seed)
    flagged, repeating, deleted, doubled = [], [], [], []
    for product in products:
        pieces = [rewrite.text for rewrite in product.rewrites]
        for summary in product.summaries:
            concerns = review_summary(pieces, summary)
            flagged += [any(c.piece == index for c in concerns) for index in range(len(pieces))]
            repeating.append(any(c.code == "repeated" for c in concerns))
        for index in range(len(pieces)):
            rest = " ".join(pieces[:index] + pieces[index + 1 :])
            deleted.append(any(c.piece == index for c in review_summary(pieces, rest)))
        # Writers' wording of a sentence beside the rewrite's own is a natural repetition.
        summary = product.summaries[0]
        kept = set(range(len(pieces))) - {c.piece for c in review_summary(pieces, summary)}
        before = sum(c.code == "repeated" for c in review_summary([], summary))
        for index in sorted(kept):
            again = f"{summary}\n{draw.choice(sentences(pieces[index]))}"
            doubled.append(sum(c.code == "repeated" for c in review_summary([], again)) > before)
    return {
        "summaries": len(repeating),
        "pieces_called_dropped_percent": percent(flagged),
        "summaries_called_repeating_percent": percent(repeating),
        "deleted_pieces_caught_percent": percent(deleted),
        "restated_sentences_caught_percent": percent(doubled),
    }


def milliseconds(call: Callable[..., object], cases: Sequence[tuple[Any, ...]]) -> float:
    start = time.process_time()
    for case in cases:
        call(*case)
    return 1000 * (time.process_time() - start) / len(cases)


def timings(products: Sequence[Product]) -> dict[str, Any]:
    rewrites = [(r.question, r.answer, r.text) for p in products for r in p.rewrites]
    edits = [(p.raw_summary, p.summaries[0]) for p in products]
    reviews = [([r.text for r in p.rewrites], p.summaries[0]) for p in products]
    long_raw, long_summary = (" ".join(texts)[:20_000] for texts in zip(*edits, strict=True))
    long_rewrites = [(question, answer, long_raw[:2000]) for question, answer, _ in rewrites]
    calls: list[tuple[Callable[..., object], list[Any], list[Any]]] = [
        (check_rewrite, rewrites, long_rewrites),
        (changes, edits, [(long_raw, long_summary)]),
        (review_summary, reviews, [(pieces, long_summary) for pieces, _ in reviews]),
    ]
    return {
        call.__name__: {"usual": milliseconds(call, usual), "longest": milliseconds(call, longest)}
        for call, usual, longest in calls
    }


def measure(options: argparse.Namespace) -> dict[str, Any]:
    products = load(options.file)
    return {
        **rewrite_rates(products, options.seed),
        "polishing": polishing_rates(products, options.seed),
        "milliseconds": timings(products),
    }
