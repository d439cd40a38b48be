import json
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling.metrics.rouge import mean, score

texts = st.lists(st.sampled_from(["the", "pool", "pools", "was", "warm"]), max_size=12).map(
    " ".join
)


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


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        (["entity_a_summary", "entity_b_summary"], (47.10, 12.92, 25.92)),
        (["common_summary"], (51.82, 19.16, 39.45)),
    ],
)
def test_the_human_upper_bound_of_cocotrip(shared, keys, expected):
    pairs = json.loads((shared / "cocotrip/test.json").read_bytes())
    couples = [couple for pair in pairs for key in keys for couple in combinations(pair[key], 2)]
    assert mean(score(a, [b]) for a, b in couples) == pytest.approx(expected, abs=0.005)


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
