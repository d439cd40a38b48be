from random import Random

import pytest

from modeling.audit.position import paired_p_value
from modeling.audit.report import audit
from modeling.formats.datasets import read_examples
from modeling.qa.shuffling import shuffled
from tests.modeling.audit.samples import finding, leaking_product, product, prose
from tests.modeling.pairs import pair, source


def order_verdicts(examples):
    verdicts = {found.check: found.verdict for found in audit(examples).findings}
    return verdicts["first_answers"], verdicts["leading_passages"]


def test_the_leak_in_coqasum_is_found_and_shuffling_ends_it(shared):
    examples = read_examples([shared / "coqasum/qa_summary_filtered_train.json"])
    found = finding("first_answers", examples)
    first, chance = found.scores
    assert found.verdict == "problem"
    assert first.rouge1 > 48 > 40 > chance.rouge1
    assert "shuffle" in found.advice
    for seed in range(5):
        assert order_verdicts(shuffled(example, seed) for example in examples) == ("fine", "fine")


def test_a_planted_leak_is_found_and_shuffling_ends_it():
    examples = [leaking_product(key) for key in range(15)]
    assert len(finding("first_answers", examples).cases) == 5
    for seed in range(20):
        assert order_verdicts(shuffled(example, seed) for example in examples) == ("fine", "fine")


@pytest.mark.parametrize(("read", "verdict"), [(0, "problem"), (3, "fine")])
def test_references_drawn_from_the_leading_review(read, verdict):
    def example(key):
        one, other = (source(side, *(prose((side, key, n)) for n in range(4))) for side in "ab")
        return pair(one, other, a=[prose(("a", key, read))], common=[prose(key)])

    found = finding("leading_passages", map(example, range(12)))
    assert found.verdict == verdict
    assert {row.kind for row in found.scores} == {"contrastive", "common"}


def test_few_examples_or_lone_answers_are_not_enough():
    assert set(order_verdicts(map(leaking_product, range(9)))) == {"not enough data"}
    lone = [product(key, [("Why?", prose(key))], [prose(key)]) for key in range(12)]
    assert set(order_verdicts(lone)) == {"not enough data"}


def test_the_paired_test_against_exact_chances():
    rng = Random(0)
    assert paired_p_value([[2, 1], [5, 3], [9, 0]], rng) == pytest.approx(1 / 8, abs=0.02)
    assert paired_p_value([[1, 2]] * 20, rng) == paired_p_value([[3, 3]] * 20, rng) == 1
