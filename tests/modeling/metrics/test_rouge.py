import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer

from modeling.metrics.rouge import mean, score

texts = st.lists(st.sampled_from(["the", "pool", "pools", "was", "warm"]), max_size=12).map(
    " ".join
)
pieces = [
    "Pools",
    "pool",
    "isn't",
    "dying",
    "skies",
    "was",
    "3.5",
    "a_b",
    "’s",
    " ",
    " ",
    "\n",
    "-",
]
english = st.lists(st.sampled_from(pieces), max_size=20).map("".join)


@pytest.mark.parametrize(
    ("system", "references", "expected"),
    [
        ("lexrank", None, (33.10, 9.32, 19.27)),
        ("dedupled", 1, (52.70, 27.24, 31.68)),
        ("dedupled", None, (52.54, 27.01, 31.53)),
    ],
)
def test_the_published_outputs_of_coqasum(shared, system, references, expected):
    outputs = json.loads((shared / f"coqasum/outputs/{system}.json").read_bytes())
    found = mean(score(output["pred"], output["ref"][:references]) for output in outputs)
    assert found == pytest.approx(expected, abs=0.005)


def test_references_are_pooled_not_averaged():
    # 2 + 1 words match. Precision is 3 of 2 * 2, and recall 3 of 2 + 6.
    found = score("warm pools", ["warm pool", "a cold pool on the roof"])
    assert found == pytest.approx((50, 25, 50))


def test_a_repeated_word_matches_only_as_often_as_the_reference_has_it():
    assert score("pool pool pool", ["pool"]).rouge1 == 50


def test_rouge_l_takes_the_summary_as_one_sequence():
    assert score("Red car. Big dog.", ["Big dog.\nRed car."]) == pytest.approx((100, 200 / 3, 50))


@pytest.mark.parametrize("text", ["Бассейн был тёплым", "游泳池很暖和", "पूल गर्म था", "สระน้ำอุ่น"])
def test_identical_text_in_any_script_scores_100(text):
    assert score(text, [text]) == (100, 100, 100)
    assert score(text, ["Другой отель", "酒店"]) == (0, 0, 0)


@pytest.mark.parametrize(("text", "references"), [("", ["a b"]), ("a b", []), ("?!", ["?!"])])
def test_nothing_to_match_scores_0(text, references):
    assert score(text, references) == (0, 0, 0)


@given(texts, texts)
def test_scores_are_symmetric_ordered_and_unmoved_by_a_doubled_reference(one, other):
    found = score(one, [other])
    assert found == score(other, [one]) == score(one, [other, other])
    assert 0 <= found.rougeL <= found.rouge1 <= 100


def agrees_with_rouge_score(candidate, reference):
    scorer = RougeScorer(["rouge1", "rouge2", "rougeL"], use_stemmer=True)
    expected = [100 * found.fmeasure for found in scorer.score(reference, candidate).values()]
    return score(candidate, [reference]) == pytest.approx(expected, abs=1e-9)


def test_one_reference_scores_as_in_rouge_score_on_published_outputs(shared):
    outputs = json.loads((shared / "coqasum/outputs/lexrank.json").read_bytes())
    for output in outputs:
        assert agrees_with_rouge_score(output["pred"], output["ref"][0]), output["pred"]


@given(english, english)
def test_one_reference_scores_as_in_rouge_score_on_odd_english(one, other):
    assert agrees_with_rouge_score(one, other)
