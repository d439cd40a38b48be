import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation import items
from annotation.comparative import workload
from annotation.task_types.sentence_labelling import SentenceLabelling, batch_sizes
from modeling.errors import InputError
from tests.fixtures.work import add_pair

PAYLOAD = {"sentences": [{"id": "1"}, {"id": "2"}]}


def numbered(word, count):
    return [f"The {word} number {number} was good." for number in range(count)]


@given(st.integers(0, 500), st.integers(1, 20))
def test_batches_cover_all_sentences_evenly_in_the_fewest_tasks(sentences, limit):
    sizes = batch_sizes(sentences, 1, limit)
    assert sum(sizes) == sentences
    assert all(1 <= size <= limit and size >= max(sizes) - 1 for size in sizes)
    assert (len(sizes) - 1) * limit < sentences


def test_tasks_hold_twenty_at_most_beside_all_of_the_other_side(project, labelling):
    a = {"room": numbered("bed", 41), "food": numbered("egg", 3)}
    item = add_pair(project, a, {"room": numbered("bath", 25)}, start=False)
    promised = [load.tasks for load in workload.of_drafts(project)]
    items.start(project, [item.pk])
    shapes = [
        (p["aspect"], len(p["sentences"]), len(p["other_sentences"]))
        for p in labelling.tasks.order_by("pk").values_list("payload", flat=True)
    ]
    assert shapes == [
        ("room", 13, 25),
        ("room", 14, 25),
        ("room", 14, 25),
        ("room", 12, 41),
        ("room", 13, 41),
    ]
    assert promised == [5, 1]


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ({}, "needs"),
        ({"labels": {"1": "common"}}, "sentence 2"),
        ({"labels": {"1": ["common"], "2": "common"}}, "sentence 1"),
        ({"labels": {"1": "common", "2": "common", "3": "common"}}, "'3'"),
    ],
)
def test_a_bad_answer_names_its_fault(answer, message):
    with pytest.raises(InputError, match=message):
        SentenceLabelling().clean(PAYLOAD, answer)


def test_the_leads_decision_settles_only_tied_sentences():
    answers = {v: {"labels": {"1": "common", "2": v}} for v in ("common", "contrastive")}
    assert list(SentenceLabelling().resolve(PAYLOAD, answers, {}).ties) == ["2"]
    decided = SentenceLabelling().resolve(PAYLOAD, answers, dict.fromkeys("12", "contrastive"))
    assert (decided.result["labels"], decided.ties) == ({"1": "common", "2": "contrastive"}, {})
