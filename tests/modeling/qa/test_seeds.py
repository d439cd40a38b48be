import ast
import gzip
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling.qa.seeds import SeedRules, draw_order, question_key, rejection

PAIRS = [(f"Does part {n} fit?", f"Part {n} fits.") for n in range(8)]


@pytest.mark.parametrize(
    ("question", "answer", "reason"),
    [
        ("Is it red?", "Yes", "too_short"),
        ("Is it dark red?", "Yes", None),
        ("Is it red?", "red " * 147, None),
        ("Is it red?", "red " * 148, "too_long"),
        ("Will it fit my car?", "It will.", "first_person"),
        ("Will it fit a car?", "I think so.", "first_person"),
        ("Is it a Type I card?", "Only in the US.", None),
        ("For me?", "No", "too_short"),
    ],
)
def test_the_first_rule_that_removes_a_pair_is_named(question, answer, reason):
    assert rejection(question, answer, SeedRules()) == reason


def test_the_rules_are_settings():
    assert rejection("For me?", "No", SeedRules(min_tokens=1, drop_first_person=False)) is None
    assert rejection("Is it dark red?", "It is.", SeedRules(max_tokens=5)) == "too_long"


def test_case_spacing_and_punctuation_do_not_make_a_new_question():
    assert question_key("Is it  RED??") == question_key("is it red")
    assert question_key("???") != question_key("!!!")


@given(st.lists(st.tuples(st.text(max_size=3), st.text(max_size=3))), st.randoms())
def test_the_draw_does_not_depend_on_the_order_of_the_file(pairs, random):
    def drawn(pairs):
        order = draw_order(pairs, product="B1", seed=0)
        assert sorted(order) == list(range(len(pairs)))
        return [pairs[index] for index in order]

    assert drawn(random.sample(pairs, len(pairs))) == drawn(pairs)


def test_another_seed_or_product_gives_another_draw():
    draws = [("B1", 0), ("B1", 1), ("B2", 0)]
    assert len({tuple(draw_order(PAIRS, product=key, seed=seed)) for key, seed in draws}) == 3


def test_every_pair_is_as_likely_to_come_first():
    firsts = Counter(draw_order(PAIRS, product="B1", seed=seed)[0] for seed in range(1600))
    assert all(150 < firsts[index] < 250 for index in range(8))


def test_about_40_video_games_have_eight_seeds(shared):
    rules, enough = SeedRules(), 0
    with gzip.open(shared / "amazon_qa/QA_Video_Games.json.gz", "rt") as lines:
        for line in lines:
            usable = {
                question_key(asked["questionText"])
                for asked in ast.literal_eval(line)["questions"]
                for answer in asked["answers"]
                if not rejection(asked["questionText"], answer["answerText"], rules)
            }
            enough += len(usable) >= rules.seeds
    assert 35 <= enough <= 45
