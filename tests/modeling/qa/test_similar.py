import numpy as np
import pytest

from modeling.qa import similar
from modeling.qa.similar import similar_questions

QUESTIONS = ["How long is the cord?", "Will it work on a Mac?", "how long is this cord"]


@pytest.fixture
def batches(monkeypatch):
    """Records what is embedded. Texts are alike only if they open with the same letter."""
    seen = []

    def embed(texts, *, model, progress):
        seen.append(texts)
        progress(len(texts), len(texts))
        return np.eye(26, dtype=np.float32)[[ord(text[0].lower()) - ord("a") for text in texts]]

    monkeypatch.setattr(similar, "embed", embed)
    return seen


def test_twins_find_each_other(tiny_encoder):
    [found] = similar_questions([QUESTIONS], model=tiny_encoder)
    assert (found[0][0], found[2][0]) == (2, 0)


def test_the_real_encoder_finds_a_twin_in_other_words():
    questions = ["How long is the cord?", "Is it in Spanish?", "What length is the cable?"]
    assert similar_questions([questions]) == [[[2], [], [0]]]


def test_shared_words_rank_questions_that_embed_alike(batches):
    [found] = similar_questions([["any red cord", "any strap", "any cord", "big box"]])
    assert found == [[2, 1], [0, 2], [0, 1], []]


def test_a_question_has_at_most_five_candidates_and_never_itself(batches):
    [found] = similar_questions([[f"any part {n}" for n in range(600)]])
    assert all(len(near) == 5 and own not in near for own, near in enumerate(found))


def test_a_lone_question_is_not_embedded(batches):
    assert similar_questions([["any cord"], []]) == [[[]], []]
    assert batches == []


def test_each_text_is_embedded_once_across_products_and_batches(batches, monkeypatch):
    monkeypatch.setattr(similar, "_TEXTS_A_BATCH", 3)
    reports = []
    products = [["a1", "b2"], ["z9"], ["c3", "d4", "c5"], ["a6", "a1"]]
    found = similar_questions(products, progress=lambda *report: reports.append(report[:2]))
    assert found == [[[], []], [[]], [[2], [], [0]], [[1], [0]]]
    assert batches == [["a1", "b2", "c3"], ["d4", "c5", "a6"]]
    assert reports == [(3, 6), (6, 6)]
