import pytest

from annotation.engine import advancing, outlook, queues, rejecting, status, steering
from annotation.models import Item, Response, Task
from modeling.errors import InputError
from tests.fixtures.work import add_pair, give, labels, set_overlap, take, texts, work_through


def contrastive(task):
    return labels(task, "contrastive")


def fresh(row):
    row.refresh_from_db()
    return row


@pytest.fixture
def labelled(labelling, writing, team, new_pair):
    """A pair that one person has labelled all common, waiting for its one writer."""
    set_overlap(labelling, 1), set_overlap(writing, 1)
    item = new_pair()
    work_through(team[0], labelling, labels)
    return item


def relabel(member, labelling, answer):
    task = labelling.tasks.earliest("pk")
    give(member, task, answer(task))


def test_a_pair_goes_through_both_stages_to_three_references(labelling, writing, team, new_pair):
    item = new_pair()
    for member, answer in zip(team, (labels, contrastive, labels), strict=False):
        assert take(member, writing) is None
        work_through(member, labelling, answer)
    assert {label for t in labelling.tasks.all() for label in t.result["labels"].values()} == {
        "common"
    }
    for member in team[:3]:
        work_through(member, writing, lambda task, name=str(member): texts(task, f"By {name}"))
    by_each = ["By ann.", "By bob.", "By cat."]
    assert fresh(item).state == Item.State.DONE
    assert item.references == {"a": by_each, "b": ["", "", ""], "common": by_each}
    assert status.unfinished(item.project) == {}


def test_writing_starts_while_other_pairs_are_being_labelled(labelled, new_pair, writing, team):
    waiting = new_pair()
    assert take(team[1], writing).item == labelled
    assert status.unfinished(labelled.project) == {
        labelled.pk: "Summary writing: 1 task still open",
        waiting.pk: "Sentence labelling: 2 tasks still open",
    }


def test_a_pair_with_no_shared_aspect_goes_straight_to_writing(project, labelling, writing):
    item = add_pair(project, {"food": ["Good toast."]}, {"room": ["A big bed."]})
    assert (item.stage, labelling.tasks.count()) == (writing, 0)


def test_a_tie_goes_to_the_lead(labelling, writing, team, new_pair):
    set_overlap(labelling, 2)
    item = new_pair()
    work_through(team[0], labelling, labels), work_through(team[1], labelling, contrastive)
    tied = list(labelling.tasks.filter(state="tied").order_by("pk"))
    assert len(tied) == 2
    assert "tied" in status.unfinished(item.project)[item.pk]
    with pytest.raises(InputError, match="every tied row"):
        steering.decide(tied[0], {})
    with pytest.raises(InputError, match="is between common and contrastive"):
        steering.decide(tied[0], labels(tied[0], "Common")["labels"])
    for task in tied:
        assert not writing.tasks.exists()
        steering.decide(task, contrastive(task)["labels"])
    assert {step["kind"] for step in writing.tasks.get().payload["steps"]} == {"contrastive"}


def test_an_untouched_writing_task_follows_a_revised_label(labelled, labelling, writing, team):
    before = writing.tasks.get()
    relabel(team[0], labelling, contrastive)
    after = take(team[1], writing)
    assert fresh(before).state == Task.State.RETIRED
    assert after.payload != before.payload
    assert not after.is_stale


def test_written_work_is_stale_for_as_long_as_its_labels_differ(labelled, labelling, writing, team):
    work_through(team[1], writing, texts)
    relabel(team[0], labelling, contrastive)
    assert "stale" in status.unfinished(labelled.project)[labelled.pk]
    relabel(team[0], labelling, labels)
    assert status.unfinished(labelled.project) == {}


def test_a_rename_makes_nothing_stale(labelled, labelling, writing, team):
    work_through(team[1], writing, texts)
    labelled.project.aspects.filter(name="staff").update(name="service")
    relabel(team[0], labelling, labels)
    assert not writing.tasks.get().is_stale


def test_the_lead_can_keep_stale_work(labelled, labelling, writing, team):
    work_through(team[1], writing, texts)
    relabel(team[0], labelling, contrastive)
    steering.keep_stale(writing.tasks.get())
    relabel(team[0], labelling, contrastive)
    assert status.unfinished(labelled.project) == {}


def test_the_lead_can_have_stale_work_done_again(labelled, labelling, writing, team):
    work_through(team[1], writing, lambda task: texts(task, "Old."))
    relabel(team[0], labelling, contrastive)
    old = writing.tasks.get()
    steering.redo_stale(old)
    assert fresh(labelled).references is None
    work_through(team[1], writing, lambda task: texts(task, "New."))
    give(team[1], old, texts(old, "Old, revised."))
    assert fresh(labelled).references["common"] == ["New."]
    assert Response.objects.filter(assignment__task=old).count() == 2


def test_the_lead_can_finish_a_task_with_fewer_responses(labelling, team, new_pair):
    new_pair()
    task = take(team[0], labelling)
    take(team[1], labelling)
    give(team[0], task, labels(task))
    steering.finish_early(task)
    assert fresh(task).state == Task.State.RESOLVED
    assert give(team[1], task, contrastive(task)).assignment.state == "late"


def test_changing_the_overlap_reaches_unfinished_tasks(labelling, writing, team, new_pair):
    item = new_pair()
    work_through(team[0], labelling, labels)
    set_overlap(labelling, 4)
    steering.apply_overlap(labelling)
    assert status.stage_status(labelling).responses_wanted == 8
    set_overlap(labelling, 1)
    steering.apply_overlap(labelling)
    assert fresh(item).stage == writing


def test_a_removed_pair_keeps_its_work_and_can_be_restored(labelling, writing, team, new_pair):
    set_overlap(labelling, 2)
    item = new_pair()
    work_through(team[0], labelling, contrastive)
    steering.remove(item)
    assert take(team[1], labelling) is None
    assert status.unfinished(item.project) == {item.pk: "Removed by a lead"}
    for task in labelling.tasks.all():
        give(team[0], task, labels(task))
    steering.restore(item)
    assert fresh(item).stage == labelling
    work_through(team[1], labelling, labels)
    assert fresh(item).stage == writing


def test_work_that_came_in_while_a_pair_was_removed_counts_on_its_return(labelled, writing, team):
    task = take(team[1], writing)
    steering.remove(labelled)
    assert give(team[1], task, texts(task)).assignment.state == "late"
    steering.restore(labelled)
    assert fresh(labelled).references["common"] == ["It is fine."]


def test_a_writing_task_cannot_be_finished_with_nothing(labelled, writing, team):
    with pytest.raises(InputError, match="no response"):
        steering.finish_early(writing.tasks.get())
    assert take(team[1], writing)


def test_a_stale_task_goes_to_nobody_new(labelled, labelling, writing, team):
    task = take(team[1], writing)
    steering.ask_one_more(task)
    relabel(team[0], labelling, contrastive)
    assert take(team[2], writing) is None
    assert outlook.why_idle(team[2], writing) == outlook.WAITING
    assert (
        advancing.changes_under(fresh(task), labelled)[1][0] == "Contrastive: The staff were kind."
    )
    steering.keep_stale(task)
    assert take(team[2], writing) == task


def test_a_rejected_response_is_replaced_by_someone_elses(labelled, writing, team):
    work_through(team[1], writing, lambda task: texts(task, "Junk."))
    rejecting.uncount(team[1].assignments.get())
    assert (fresh(labelled).references, take(team[1], writing)) == (None, None)
    work_through(team[2], writing, texts)
    assert fresh(labelled).references["common"] == ["It is fine."]


def test_the_lead_can_change_a_decision(labelling, team, new_pair):
    new_pair()
    steering.finish_early(task := labelling.tasks.earliest("pk"))
    for answer in (labels, contrastive):
        steering.decide(task, answer(task)["labels"])
    assert set(fresh(task).result["labels"].values()) == {"contrastive"}


def test_a_rejection_that_strands_a_task_is_queued_and_can_be_taken_back(labelled, writing, team):
    labelled.project.members.exclude(pk=team[1].pk).update(role="researcher")
    work_through(team[1], writing, texts)
    rejecting.uncount(rejected := team[1].assignments.get())
    assert list(queues.short_of_people(rejected.stage)) == [rejected.task]
    rejecting.count_again(rejected)
    assert fresh(labelled).references["common"] == ["It is fine."]
    rejecting.uncount(rejected)
    steering.offer_again(rejected.task)
    assert not status.review_counts(labelled.project)["stuck"]
    assert take(team[1], writing) == rejected.task


def test_a_writer_redoes_stale_work_from_their_own_text_only(labelled, labelling, writing, team):
    work_through(team[1], writing, lambda task: texts(task, "Mine."))
    relabel(team[0], labelling, contrastive)
    steering.redo_stale(writing.tasks.get())
    steering.ask_one_more(take(team[1], writing))
    take(team[2], writing)
    drafts = [member.assignments.latest("pk").draft for member in team[1:3]]
    assert (set(drafts[0]["texts"].values()), drafts[1]) == ({"Mine."}, None)
