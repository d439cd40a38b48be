from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling.examples import Origin
from modeling.qa.shuffling import by_question, shuffled, with_stand_ins
from tests.modeling.exports.products import any_passages, product, unlabelled
from tests.modeling.pairs import pair, source


def pairs_of(example):
    return example.sources[0].passages


@given(any_passages, st.data(), st.integers(0, 9))
def test_neither_the_old_order_nor_the_old_ids_show(passages, data, seed):
    mixed = tuple(replace(p, id="x", question_id="y") for p in data.draw(st.permutations(passages)))
    once = shuffled(product(passages=passages), seed)
    assert shuffled(product(passages=mixed), seed) == once == shuffled(once, seed)


@given(any_passages)
def test_only_order_and_ids_change(passages):
    def content(pairs):
        return Counter(replace(pair, id="", question_id="") for pair in pairs)

    after = pairs_of(shuffled(product(passages=passages)))
    assert content(after) == content(passages)
    assert len({pair.id for pair in after}) == len(after)
    for number, answers in enumerate(by_question(after).values()):
        assert {answer.question_id for answer in answers} == {f"q{number}"}


@pytest.mark.parametrize("answers", ["abcd", "aaaa"])
def test_a_seed_lands_anywhere_even_among_equal_answers(answers):
    marked = pairs_of(with_stand_ins(product(passages=unlabelled(*(("Q?", a) for a in answers)))))
    places = Counter(
        [p.origin for p in pairs_of(shuffled(product(str(key), marked)))].index(Origin.STAND_IN)
        for key in range(400)
    )
    assert all(70 < places[place] < 130 for place in range(4))


def test_the_seed_changes_the_order():
    example = product(passages=unlabelled(*((f"Q{n}?", "A.") for n in range(9))))
    assert shuffled(example, 1) != shuffled(example)


def test_stand_ins_are_first_answers_and_only_where_nothing_is_labelled():
    passages = unlabelled(("Red?", "Yes."), ("Big?", "No."), ("red", "Yes."))
    marked = with_stand_ins(product(passages=passages))
    assert [p.origin for p in pairs_of(marked)] == [Origin.STAND_IN, Origin.STAND_IN, ""]
    assert with_stand_ins(shuffled(marked)) == shuffled(marked)
    assert with_stand_ins(product()) == product()


def test_reviews_are_left_alone():
    example = pair(source("1", "B.", "A.", "C."), source("2", "D."))
    assert shuffled(with_stand_ins(example)) == example
