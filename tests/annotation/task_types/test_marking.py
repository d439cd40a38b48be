"""Marking written answers. `pytest -s` prints the rates that docs/quality.md gives."""

import json
import random
from collections import defaultdict

import pytest

from annotation.task_types.qa_rewriting import QaRewriting
from annotation.task_types.summary_polishing import SummaryPolishing
from annotation.task_types.summary_writing import SummaryWriting
from modeling.errors import InputError
from modeling.text import sentences

WRITING, POLISHING, REWRITING = SummaryWriting(), SummaryPolishing(), QaRewriting()
PAIR = {"question": "Is the cord 6 feet long?", "answer": "No, mine is only 3 feet."}
MODEL = "The cord is 3 feet long, not 6 feet."


def junk(dice):
    return " ".join("".join(dice.choices("asdfghjkl", k=5)) for _ in range(30))


def failed_percent(outcomes, name):
    rates = {
        kind: round(100 * found.count(False) / len(found), 1) for kind, found in outcomes.items()
    }
    print(f"\n{name}", {kind: f"{rate}% of {len(outcomes[kind])}" for kind, rate in rates.items()})
    return rates


def pair_payload(pair):
    sides = [
        {"sentences": [{"text": text} for review in reviews for text in sentences(review)]}
        for reviews in (pair["entity_a_reviews"], pair["entity_b_reviews"])
    ]
    boxes = [{"key": part, "part": part} for part in ("a", "b", "common")]
    return {"entities": ["A", "B"], "steps": [{"aspect": "", "sides": sides, "boxes": boxes}]}


def references(pair, writer):
    fields = {"a": "entity_a_summary", "b": "entity_b_summary", "common": "common_summary"}
    return {part: pair[field][writer] for part, field in fields.items()}


@pytest.mark.parametrize("split", ["train", "dev"])
def test_rates_on_cocotrips_references(shared, split):
    pairs = json.loads((shared / f"cocotrip/{split}.json").read_text())
    dice, outcomes = random.Random(0), defaultdict(list)
    for number, pair in enumerate(pairs):
        payload = pair_payload(pair)
        for writer in range(3):
            own = references(pair, writer)
            # One model answer, as when a lead's own response is the key: the hardest case.
            key = WRITING.answer_key(payload, [{"texts": references(pair, writer - 1)}])
            source = WRITING.material(payload)
            attempts = {
                "careful": own,
                "another pair's": references(pairs[number - 1], writer),
                "pasted": {part: " ".join(dice.sample(source, 3)) for part in own},
                "stock phrase": dict.fromkeys(own, "The hotel is very nice."),
                "junk": dict.fromkeys(own, junk(dice)),
            }
            for kind, texts in attempts.items():
                outcomes[kind] += [m.is_right for m in WRITING.mark(payload, key, {"texts": texts})]
    rates = failed_percent(outcomes, f"CoCoTrip {split}")
    assert rates["careful"] < 5
    assert rates["another pair's"] > 50
    assert rates["stock phrase"] > 70
    assert min(rates["pasted"], rates["junk"]) > 95


@pytest.mark.parametrize("split", ["train", "val"])
def test_rates_on_coqasums_summaries(shared, split):
    products = json.loads((shared / f"coqasum/qa_summary_filtered_{split}.json").read_text())
    dice, outcomes = random.Random(0), defaultdict(list)
    for number, product in enumerate(products):
        seeds = list({pair["qid"]: pair for pair in reversed(product["qa_pair"])}.values())
        payload = {"raw_summary": product["raw_summary"], "pieces": seeds}
        own = product["summary"][0]
        # Most products have one summary. It is marked with no model answer, which is no easier.
        outcomes["careful"].append(not POLISHING.shortfall(payload, "text", own, []))
        attempts = {
            "another product's": products[number - 1]["summary"][0],
            "untouched": product["raw_summary"],
            "pasted": " ".join(pair["answer"] for pair in seeds),
            "stock phrase": "This product works well.",
            "junk": junk(dice),
        }
        for kind, text in attempts.items():
            outcomes[kind].append(not POLISHING.shortfall(payload, "text", text, [own]))
    rates = failed_percent(outcomes, f"CoQASum {split}")
    assert rates.pop("careful") < 11
    assert min(rates.values()) > 92


def rewrite(text):
    return REWRITING.clean(PAIR, {"text": text} if text else {"unusable": True})


@pytest.mark.parametrize(
    ("text", "is_right"),
    [
        ("The cord measures only 3 feet.", True),
        ("The length of the cord is not 6 feet but 3 feet.", True),
        ("The cord is 9 feet long.", False),
        ("No, mine is only 3 feet.", False),
        ("The blender crushes ice well.", False),
        ("qwe rty uio", False),
        ("", False),
    ],
)
def test_a_rewrite_is_marked_beside_the_model_answer(text, is_right):
    (mark,) = REWRITING.mark(PAIR, {"models": {"text": [MODEL]}}, rewrite(text))
    assert (mark.is_right, mark.expected) == (is_right, MODEL)


def test_a_key_holds_only_sound_answers_that_nobody_disputes():
    def key(*texts):
        return REWRITING.answer_key(PAIR, [rewrite(text) for text in texts])

    assert key(PAIR["question"], MODEL) == {"models": {"text": [MODEL]}}
    assert key(PAIR["question"]) is None
    assert key(MODEL, "") is None
    assert key("", "") == {"models": {"text": []}}
    assert REWRITING.mark(PAIR, key(""), rewrite(""))[0].is_right
    assert not REWRITING.mark(PAIR, key(""), rewrite(MODEL))[0].is_right


@pytest.mark.parametrize(
    "models",
    [None, {}, {"text": []}, {"text": "a"}, {"text": [1]}, {"x": ["a"]}, {"text": ["a"] * 6}],
)
def test_a_bad_key_is_refused(models):
    with pytest.raises(InputError):
        POLISHING.clean_key({}, {"models": models})
