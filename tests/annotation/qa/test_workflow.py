from itertools import permutations

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from annotation import task_types
from annotation.accounts import members
from annotation.engine import handed, outlook, responding, status, steering
from annotation.models import Document, Item, Seed, Task
from annotation.qa import seeds, swapping
from modeling.errors import InputError
from tests.fixtures.qa_work import (
    KETTLE,
    SPARE,
    add_product,
    good_rewrite,
    lazy_rewrite,
    match_steel,
    start_products,
)
from tests.fixtures.work import give, take, work_through

SUMMARY = {"text": "The lid is steel and the handle stays cool."}
UNUSABLE = {"unusable": True}


def rewrite_all(qa):
    for member, answer in zip(qa.people, (lazy_rewrite, good_rewrite, lazy_rewrite), strict=False):
        work_through(member, qa.rewriting, answer)


def finish(qa):
    rewrite_all(qa)
    work_through(qa.writer, qa.writing, lambda task: SUMMARY)
    for member in qa.people[:3]:
        work_through(member, qa.matching, match_steel)


def questions(item):
    return [seed.document.question for seed in seeds.in_use(item)]


def test_a_product_goes_through_all_three_steps(qa, kettle):
    finish(qa)
    kettle.refresh_from_db()
    assert (kettle.state, kettle.references) == (Item.State.DONE, {"summary": [SUMMARY["text"]]})
    assert kettle.extras["raw_summary"] == " ".join(KETTLE[q][1] for q in questions(kettle))
    documents = Document.objects.in_bulk()
    passages = dict(zip(kettle.sides.get().document_ids, kettle.extras["passages"], strict=True))
    assert {documents[pk].text: passage["origin"] for pk, passage in passages.items()} == {
        "Yes, solid steel throughout.": "seed",
        "Mine is steel.": "same_question",
        "The handle stays cool.": "seed",
        "Ours is.": "similar_question",
        "I think so.": "similar_question",
    }
    rewrites = kettle.extras["passages"][0]["rewrites"]
    assert [(r["author"], r["is_selected"], r["score"] > 0) for r in rewrites] == [
        (qa.people[1].pseudonym, True, False),
        (qa.people[0].pseudonym, False, True),
        (qa.people[2].pseudonym, False, True),
    ]


def test_feedback_and_score_agree_and_a_fault_does_not_bar_a_submit(qa, kettle):
    task, answer = take(qa.people[0], qa.rewriting), {"text": "Yes, I think it is 7 feet?"}
    advice = responding.feedback(qa.people[0], qa.rewriting, task.pk, answer=answer)["faults"]
    stored = handed.latest_response(give(qa.people[0], task, answer).assignment).data
    assert dict(stored["faults"]) == advice
    assert {"yes_no", "question", "first_person"} <= advice.keys()


def test_feedback_and_submit_take_a_fixed_number_of_queries(qa, kettle):
    def queries(member):
        task = take(member, qa.rewriting)
        with CaptureQueriesContext(connection) as advising:
            responding.feedback(member, qa.rewriting, task.pk, answer=good_rewrite(task))
        with CaptureQueriesContext(connection) as submitting:
            responding.submit(member, qa.rewriting, task.pk, answer=good_rewrite(task))
        return len(advising), len(submitting)

    few = queries(qa.people[0])
    for number in range(15):
        add_product(qa.project, f"more{number}", KETTLE)
    start_products(qa.project)
    for _ in range(12):
        many = queries(qa.people[0])
    assert few == many
    assert few[0] == 1


def test_the_best_rewrite_does_not_depend_on_who_wrote_it_or_when(qa, kettle):
    kind = task_types.of(qa.rewriting)
    payload = qa.rewriting.tasks.get(title__contains="lid").payload
    texts = ["The kettle has a steel lid.", "The boiler has a steel lid.", "It has a steel lid."]
    results = [
        kind.resolve(
            payload, {str(n): kind.clean(payload, {"text": t}) for n, t in enumerate(order)}, {}
        ).result
        for order in permutations(texts)
    ]
    assert {result["best"] for result in results} == {"The boiler has a steel lid."}
    assert "alphabetical" in results[0]["reason"]


def test_the_lead_sees_why_and_can_overrule(qa, kettle, client_for):
    rewrite_all(qa)
    task, client = qa.rewriting.tasks.first(), client_for(qa.lead)
    url, worse = reverse("review_task", args=["shop", task.pk]), lazy_rewrite(task)["text"]
    assert "It has the fewest faults." in client.get(url).text
    client.post(url, {"action": "overrule", "choice": "Something that nobody wrote."})
    assert "nobody" not in take(qa.writer, qa.writing).payload["raw_summary"]
    assert (
        "A lead chose it."
        in client.post(url, {"action": "overrule", "choice": worse}, follow=True).text
    )
    summary = qa.writing.tasks.get()
    assert summary.is_stale
    assert (
        f"<ins>{worse}</ins>" in client.get(reverse("review_task", args=["shop", summary.pk])).text
    )
    client.post(url, {"action": "automatic"})
    assert not qa.writing.tasks.get().is_stale


def test_only_marked_writers_polish(qa, kettle):
    rewrite_all(qa)
    for member in (qa.lead, qa.people[0]):
        assert take(member, qa.writing) is None
        assert outlook.why_idle(member, qa.writing) == outlook.NOT_A_WRITER
    task = take(qa.writer, qa.writing)
    members.mark_as_writer(qa.writer, False)
    assert give(qa.writer, task, SUMMARY).assignment.state == "late"
    members.mark_as_writer(qa.lead, True)
    assert take(qa.lead, qa.writing) == task


def test_a_writer_is_shown_changes_and_dropped_content(qa, kettle):
    rewrite_all(qa)
    task = take(qa.writer, qa.writing)
    answer = {"text": task.payload["pieces"][0]["text"]}
    advice = responding.feedback(qa.writer, qa.writing, task.pk, answer=answer)
    assert [(c["code"], c["piece"]) for c in advice["concerns"]] == [("dropped", 1)]
    assert [kind for kind, _ in advice["changes"]] == ["kept", "removed"]


@pytest.fixture
def roomy(qa):
    """A product with three usable questions for its two seeds."""
    add_product(qa.project, "kettle", KETTLE | SPARE)
    start_products(qa.project)
    return qa.project.items.get()


@pytest.mark.parametrize(("flags", "is_replaced"), [(1, False), (2, True)])
def test_a_seed_that_most_find_unusable_is_replaced(qa, roomy, flags, is_replaced):
    before = questions(roomy)
    for number, member in enumerate(qa.people[:3]):
        task = take(member, qa.rewriting)
        responding.submit(
            member, qa.rewriting, task.pk, answer=UNUSABLE if number < flags else good_rewrite(task)
        )
    after = questions(roomy)
    assert (after[0] not in before, after[1]) == (is_replaced, before[1])
    rewrite_all(qa)
    assert {p["question"] for p in take(qa.writer, qa.writing).payload["pieces"]} == set(after)


def test_a_product_whose_seeds_are_all_unusable_is_left_out(qa, roomy):
    for _ in range(2):
        for member in qa.people[:3]:
            work_through(member, qa.rewriting, lambda task: UNUSABLE)
    assert list(roomy.seeds.values_list("fate", flat=True)) == ["unusable"] * 3
    assert status.unfinished(qa.project) == {roomy.pk: "Nothing was written for it"}


def test_swapping_a_seed_of_a_finished_product_makes_its_summary_stale(qa, roomy, client_for):
    finish(qa)
    seed, client = seeds.in_use(roomy)[0], client_for(qa.lead)
    (spare,), url = seeds.substitutes(seed), reverse("seed_swap", args=["shop", seed.pk])
    with pytest.raises(InputError, match="repeats a question"):
        swapping.swap(seed, seeds.in_use(roomy)[1].document_id)
    assert spare.question in client.get(url).text
    assert "Swapped by a lead" in client.post(url, {"document": spare.pk}, follow=True).text
    assert "Rewriting: 1 task" in status.unfinished(qa.project)[roomy.pk]
    rewrite_all(qa)
    assert "stale" in status.unfinished(qa.project)[roomy.pk]
    steering.redo_stale(qa.writing.tasks.get())
    finish(qa)
    for task in Task.objects.exclude(changed_basis=""):
        steering.redo_stale(task)
    finish(qa)
    roomy.refresh_from_db()
    assert status.unfinished(qa.project) == {}
    origins = zip(roomy.sides.get().document_ids, roomy.extras["passages"], strict=True)
    assert {pk for pk, passage in origins if passage["origin"] == "seed"} == set(
        Seed.objects.filter(fate="").values_list("document", flat=True)
    )
    assert "how each got in" in client.get(reverse("product", args=["shop", roomy.pk])).text


def test_each_workflow_has_only_its_own_pages(qa, lead, client_for):
    assert client_for(qa.lead).get(reverse("pairs", args=["shop"])).status_code == 404
    assert client_for(qa.lead).get(reverse("aspects", args=["shop"])).status_code == 404
    assert client_for(lead).get(reverse("seeds", args=["hotels"])).status_code == 404


def test_a_swapped_seeds_similar_questions_leave_with_it(qa, roomy):
    lid = seeds.in_use(roomy).get(document__question__contains="lid")
    finish(qa)
    swapping.swap(lid, seeds.substitutes(lid)[0].pk)
    rewrite_all(qa)
    steering.keep_all_stale(qa.writing.tasks.get())
    roomy.refresh_from_db()
    assert status.unfinished(qa.project) == {}
    assert [passage["origin"] for passage in roomy.extras["passages"]] == ["seed", "seed"]
    assert "lid" not in roomy.extras["raw_summary"]


def test_the_lead_can_bring_back_a_seed_that_nothing_replaced(qa, kettle):
    for member in qa.people[:3]:
        task = take(member, qa.rewriting)
        give(member, task, UNUSABLE)
    lost = kettle.seeds.get(fate="unusable")
    swapping.swap(lost, lost.document_id)
    assert len(questions(kettle)) == qa.rewriting.tasks.filter(state="open").count() == 2


def test_of_two_faultless_rewrites_the_fuller_wins(qa, kettle):
    kind = task_types.of(qa.rewriting)
    payload = qa.rewriting.tasks.get(title__contains="lid").payload
    texts = ["The kettle has a steel lid.", "The kettle has a lid that is solid steel throughout."]
    answers = {text: kind.clean(payload, {"text": text}) for text in texts}
    assert kind.resolve(payload, answers, {}).result["best"] == texts[1]
