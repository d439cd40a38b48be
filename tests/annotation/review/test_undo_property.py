"""From any state of the work, any action followed by its undo changes nothing."""

import random
from contextlib import suppress

import pytest
from django.db import transaction
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st

from annotation import task_types
from annotation.engine import responding
from annotation.models import Assignment, LogEntry, Task
from annotation.review import actions, log, people, voters
from annotation.task_types.voting import Voting
from modeling.errors import InputError
from tests.annotation.review.conftest import check_counting, fresh, picture
from tests.fixtures.qa_work import KETTLE, SPARE, add_product, good_rewrite, start_products
from tests.fixtures.work import give, let_leases_expire, take, texts

ACTIONS = [
    *actions.PLAIN,
    *("decide", "correct", "overrule", "edit", "send_back", "reject", "count_again"),
    *("remove_work", "item", "weigh"),
]
NEEDS = {
    "decide": lambda task: task.state == "tied",
    **dict.fromkeys(("keep", "keep_all", "redo"), lambda task: task.is_stale),
}


class Campaign:
    def __init__(self, lead, team, dice, run_jobs):
        self.lead, self.team, self.dice, self.run_jobs = lead, team, dice, run_jobs
        self.stages = list(lead.project.stages.all())

    def answer(self, task):
        kind, text = task_types.of(task.stage), f"It is fine {self.dice.randint(1, 3)} times."
        if isinstance(kind, Voting):
            rows = kind.rows(task.payload)
            return {"labels": {r["id"]: self.dice.choices(kind.labels, [3, 1])[0] for r in rows}}
        if kind.judges:
            return self.dice.choice([good_rewrite(task), {"text": text}] * 2 + [{"unusable": True}])
        return texts(task, text) if "steps" in task.payload else {"text": text}

    def work(self):
        member, luck = self.dice.choice(self.team), self.dice.random()
        if luck < 0.25 and (old := list(member.assignments.order_by("pk"))):
            task = self.dice.choice(old).task  # a revision, or work that comes late
            give(member, task, self.answer(task))
        elif task := next(filter(None, (take(member, stage) for stage in self.stages)), None):
            if luck < 0.32:
                responding.flag(member, task.stage, task.pk, note="Odd.")
                responding.skip(member, task.stage, task.pk)
            elif luck < 0.42:
                let_leases_expire()
            else:
                give(member, task, self.answer(task))

    def act(self, name):
        """Return the entry of an action on the first thing that allows it, if anything does."""
        targets = list(Assignment.objects.order_by("pk"))
        self.dice.shuffle(targets)
        if name in NEEDS:
            targets = [one for one in targets if NEEDS[name](one.task)]
        for assignment in targets[:8]:
            with suppress(InputError), transaction.atomic():
                known = LogEntry.objects.count()
                self._act(name, assignment, assignment.task)
                self.finish_jobs()
                return LogEntry.objects.order_by("pk")[known:].first()
        return None

    def finish_jobs(self):
        assert all(job.state == "succeeded" for job in self.run_jobs())

    def _act(self, name, assignment, task):
        kind, lead = task_types.of(task.stage), self.lead
        if name in actions.PLAIN:
            actions.perform(name, task, lead)
        elif name in ("decide", "correct"):
            getattr(actions, name)(task, self.answer(task).get("labels", {}), lead)
        elif name == "overrule":
            options = (task.result or {}).get("rewrites") or [{"text": "?"}]
            actions.overrule(task, options[-1]["text"], lead)
        elif name == "edit":
            boxes = self.answer(task).get("texts", ["text"])
            actions.edit(assignment, dict.fromkeys(boxes, "Better."), assignment.revision, lead)
        elif name == "send_back":
            actions.send_back(assignment, "Again.", lead)
        elif name == "remove_work":
            people.remove_work(assignment.member, lead)
        elif name == "item":
            actions.remove_item(task.item, lead)
        elif name == "weigh":
            if not isinstance(kind, Voting) or task.stage.weighs_voters:
                raise InputError("Not here.")
            voters.fit(task.stage, lead)
            voters.switch(task.stage, True, lead)
        else:
            getattr(actions, name)(assignment, lead)

    def check_undoing(self):
        for _ in range(self.dice.randint(8, 28)):
            self.work()
        standing = [self.act(self.dice.choice(ACTIONS[:-2])) for _ in range(2)]
        standing.append(self.act(self.dice.choice(["correct", "edit"])))
        for _ in range(self.dice.randint(0, 6)):
            self.work()
        before = picture()
        for name in [*NEEDS, *self.dice.sample(ACTIONS, 6)]:
            if entry := self.act(name):
                check_counting()
                log.undo(entry, self.lead)
                self.finish_jobs()
                assert picture() == before, name
        # These are undone after later work. They may be refused, but nothing may be miscounted.
        for entry in filter(None, standing):
            with suppress(InputError):
                log.undo(fresh(entry), self.lead)
            self.finish_jobs()
        check_counting()
        assert not Task.objects.filter(item__state="done", changed_basis="awaited").exists()


@pytest.fixture(params=["comparative", "qa"])
def started(request):
    """Return a lead, a team and a function that starts the work."""
    if request.param == "comparative":
        return [request.getfixturevalue(name) for name in ("lead", "team", "new_pair")]
    qa = request.getfixturevalue("qa")
    qa.project.stages.update(is_for_writers=False, stop_after=0)
    add_product(qa.project, "kettle", KETTLE | SPARE)
    return qa.lead, qa.people, lambda: start_products(qa.project)


@seed(6)
@settings(
    max_examples=3,
    deadline=None,
    phases=["generate"],
    suppress_health_check=list(HealthCheck),
)
@given(luck=st.integers(0, 10**6))
def test_an_action_and_its_undo_change_nothing(started, run_jobs, luck):
    (lead, team, start), dice = started, random.Random(luck)
    with transaction.atomic():
        for stage in lead.project.stages.all():
            stage.overlap = dice.choice([1, 2, 2, 3])
            stage.ends_on_agreement = voters.is_voted_on(stage) and dice.random() < 0.4
            stage.save(update_fields=["overlap", "ends_on_agreement"])
        start()
        Campaign(lead, team, dice, run_jobs).check_undoing()
        transaction.set_rollback(True)
