import pytest

from annotation.models import Assignment, Item, Response, Seed, Slot, Task
from tests.fixtures.work import check_tallies, give, labels, set_overlap, take, texts, work_through


def contrastive(task):
    return labels(task, "contrastive")


def fresh(row):
    row.refresh_from_db()
    return row


def answer_next(member, stage, answer=labels):
    task = take(member, stage)
    give(member, task, answer(task))
    return task


def states(task):
    return {str(one.member): one.state for one in task.assignments.filter(revision__gt=0)}


def check_counting():
    """A response counts exactly if it fills a slot, and the running totals know it."""
    filled = Slot.objects.filter(state=Slot.State.FILLED).values_list("task", "member")
    counted = Assignment.objects.filter(state="counted").values_list("task", "member")
    assert sorted(filled) == sorted(counted)
    for task in Task.objects.exclude(state="retired").exclude(item__state="withdrawn"):
        assert (task.state == "open") == task.slots.filter(state__lt=Slot.State.FILLED).exists()
    check_tallies()


def picture():
    """All that an undo must put back."""
    columns = "id state result agreement is_reviewed basis changed_basis decision corrections"
    live = Task.objects.exclude(state="retired").order_by("pk")
    slots = Slot.objects.filter(task__in=live).exclude(state=Slot.State.CLOSED)
    answered = Assignment.objects.filter(task__in=live) | Assignment.objects.filter(revision__gt=0)
    return {
        "tasks": list(live.values(*columns.split())),
        "slots": sorted(
            (slot.task_id, slot.member_id if slot.state == Slot.State.FILLED else 0)
            for slot in slots
        ),
        "assignments": list(
            answered.order_by("pk").values("id", "state", "revision", "flag", "comment", "is_poor")
        ),
        "responses": list(Response.objects.order_by("pk").values_list("pk", "data")),
        "items": list(Item.objects.order_by("pk").values("state", "stage", "references")),
        "seeds": list(Seed.objects.order_by("pk").values()),
    }


@pytest.fixture
def written(labelling, writing, team, new_pair):
    """A finished pair: ann, bob and cat labelled all common, and dan wrote."""
    set_overlap(writing, 1)
    item = new_pair()
    for member in team[:3]:
        work_through(member, labelling, labels)
    work_through(team[3], writing, texts)
    return fresh(item)
