from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from modeling.summarizers import find_system, running
from modeling.summarizers.base import QA
from tests.modeling.exports.products import LABELLED, any_passages, product, unlabelled
from tests.modeling.summarizers.test_interface import Spy


def summary(example, name="lexrank-tfidf", **settings):
    system = find_system(name)
    [(_, summaries)] = running.summarize(system(system.settings_type(**settings)), [example], 1)
    return summaries["summary"]


def seen(example):
    spy = Spy()
    running.fit(spy, [replace(example, split="train")])
    return spy.lessons[0].input


def test_a_system_sees_questions_and_answers_alone():
    [pairs] = seen(product(raw="Secret."))
    assert sorted(pairs) == sorted(QA(p.question, p.text) for p in LABELLED)


@given(any_passages, st.data())
def test_neither_order_nor_labels_reach_a_system(passages, data):
    bare = unlabelled(*((p.question, p.text) for p in data.draw(st.permutations(passages))))
    assert seen(product(passages=bare)) == seen(product(passages=passages))


def test_lexrank_takes_whole_pairs_most_central_first():
    passages = unlabelled(
        ("Any warranty?", "Two years."),
        ("Is the lamp tall?", "Very tall. It is heavy too."),
        ("How heavy is it?", "Ten pounds."),
        ("Does the lamp dim?", "No."),
    )
    assert summary(product(passages=passages), summary_words=10) == (
        "Is the lamp tall? Very tall. It is heavy too."
    )


def test_lexrank_with_embeddings_takes_whole_pairs(tiny_encoder):
    text = summary(product(), "lexrank-bert", encoder=str(tiny_encoder), summary_words=5)
    assert text in [f"{p.question} {p.text}" for p in LABELLED]


def test_a_product_with_no_pairs_gets_an_empty_summary():
    assert summary(product(passages=())) == ""
