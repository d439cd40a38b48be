from dataclasses import replace

import pytest
from hypothesis import given

from modeling.errors import InputError
from modeling.parts import PAIR_KINDS
from modeling.summarizers import running
from modeling.summarizers.base import QA, Explained, Summarizer
from modeling.summarizers.settings import Settings
from tests.fixtures.parrot import ParrotSettings
from tests.modeling.exports.products import any_passages, product, unlabelled

PAIRS = [(f"Question {n // 2}?", f"Answer {n}.") for n in range(12)]


class Measurer(Summarizer):
    """Gives each pair its length as its chance, and cuts the last pair."""

    name, settings_type = "measurer", Settings

    def summarize(self, inputs):
        for (pairs,) in inputs:
            self.read, summaries = pairs, Explained(summary="")
            summaries.seed_chances = tuple(len(str(pair)) for pair in pairs[:-1])
            summaries.tokens_cut = 4
            yield summaries


class InOrder(Measurer):
    keeps_order = True


def seeds_of(system, example):
    lesson = running.lesson(system, example)
    return sorted(
        pair for pair, is_seed in zip(*lesson.input, lesson.seeds, strict=True) if is_seed
    )


def test_only_a_system_that_asks_gets_the_files_order():
    example = product(passages=unlabelled(*PAIRS))
    for system in (Measurer(), InOrder()):
        list(running.summarize(system, [example], 1))
        assert (list(system.read) == PAIRS) == system.keeps_order
        assert running.lesson(system, example).input == (system.read,)


@pytest.mark.parametrize("system", [Measurer(), InOrder()])
def test_seeds_are_the_labels_or_else_each_questions_first_answer_in_the_file(system):
    assert seeds_of(system, product()) == [QA("Does a laptop fit?", "Yes, easily.")]
    assert seeds_of(system, product(passages=unlabelled(*PAIRS))) == sorted(PAIRS[::2])


@given(any_passages.filter(lambda passages: len(passages) > 1))
def test_chances_go_back_to_the_examples_own_order(passages):
    system, example = Measurer(), product(passages=passages)
    [(_, summaries)] = running.summarize(system, [example], 1)
    notes = running.notes(system, example, summaries)
    assert (notes["tokens_cut"], notes["seed_chances"].count(None)) == (4, 1)
    for passage, chance in zip(passages, notes["seed_chances"], strict=True):
        pair = QA(passage.question, passage.text)
        assert chance == len(str(pair)) or (chance, pair) == (None, system.read[-1])


def test_plain_summaries_have_no_notes():
    assert running.notes(Measurer(), product(), {"summary": ""}) == {}


def test_a_system_refuses_a_kind_that_it_does_not_write():
    class OfPairs(Measurer):
        kinds = PAIR_KINDS

    with pytest.raises(InputError, match=r"measurer summarizes pairs.*this dataset has products"):
        list(running.summarize(OfPairs(), [replace(product(), split="dev")], 1))


def test_a_web_user_chooses_among_the_operators_models():
    assert ParrotSettings.parse({"model": "mine"}, models=["mine"]).model == "mine"
    assert ParrotSettings.parse({"model": "any"}, from_operator=True).model == "any"
    for values in ({"model": "other"}, {"model": ["mine"]}, {}):
        with pytest.raises(InputError, match=r"operator allows\. Allowed: mine"):
            ParrotSettings.parse(values, models={"mine"})
