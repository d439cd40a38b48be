import pytest

from annotation.engine import claiming, handed, responding
from tests.fixtures.work import add_pair, set_overlap, work_through


def truth(task):
    """Kind staff are common to both hotels, and nothing else is."""
    rows = task.payload["sentences"]
    return {"labels": {s["id"]: "common" if "kind" in s["text"] else "contrastive" for s in rows}}


def opposite(task):
    other = {"common": "contrastive", "contrastive": "common"}
    return {"labels": {row: other[label] for row, label in truth(task)["labels"].items()}}


def answer_next(member, stage, answer):
    stage.refresh_from_db()
    if assignment := claiming.claim(member, stage)[1]:
        number = handed.number(assignment, stage)
        responding.submit(member, stage, number, answer=answer(assignment.task))
    return assignment and assignment.task


def start_pair(project):
    """Its first task has both labels, and its second only one."""
    a = {"staff": ["The staff were kind.", "The porter was slow."]}
    return add_pair(project, a, {"staff": ["Such kind staff."]})


@pytest.fixture
def resolved(project, labelling, team):
    """Four tasks that ann and bob agreed on, and more that are still open."""
    set_overlap(labelling, 2)
    for _ in range(2):
        start_pair(project)
    for member in team[:2]:
        work_through(member, labelling, truth)
    for _ in range(3):
        start_pair(project)
    return list(labelling.tasks.filter(state="resolved").order_by("pk"))
