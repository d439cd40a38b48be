"""The rows that 60 days of a paid comparative campaign would leave. Needs Django set up.

Tasks are built, resolved and counted by the product's own code. Only the writing is done in bulk.
"""

import random
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

from django.db import transaction

from annotation import projects, task_types
from annotation.accounts import links
from annotation.corpus import browsing
from annotation.engine import advancing, tallies
from annotation.models import (
    Check,
    Desk,
    Document,
    Import,
    Item,
    LogEntry,
    Member,
    Slot,
    Stage,
    Task,
)
from annotation.quality import checks
from annotation.task_types.base import Json, Results, TaskSpec
from annotation.workflows import WORKFLOWS
from jobs.models import Job
from modeling import agreement
from perf import hotels
from perf.rows import Rows
from perf.workforce import Workforce

# The shares of all responses by which the writing, and then the labelling, is no longer finished.
WRITTEN_UNTIL, LABELLED_UNTIL = 0.86, 0.94
SKIPPED, REMOVED, DISPUTED, CORRECTED, EDITED = 0.06, 0.15, 0.15, 0.01, 0.05  # of tasks
CHECKED = 0.15  # of counted labelling responses are followed by a hidden check
ONE_TIED_IN = ONE_STALE_IN = 25  # items
PRACTICE_TASKS = 2
OPPOSITE = {"common": "contrastive", "contrastive": "common"}


@dataclass(frozen=True)
class Size:
    responses: int

    @property
    def people(self) -> int:
        return max(self.responses // 2000, 20)

    @property
    def hidden_checks(self) -> int:
        return min(max(self.responses // 2500, 12), checks.LIMITS[checks.GOLD])

    @property
    def drafts(self) -> int:
        return max(self.responses // 5000, 2)

    @property
    def imports(self) -> int:
        return max(self.responses // 20_000, 2)

    @property
    def jobs(self) -> int:
        return max(self.responses // 500, 20)


@transaction.atomic
def fill(slug: str, responses: int) -> None:
    Campaign(slug, Size(responses)).run()


class Campaign:
    def __init__(self, slug: str, size: Size) -> None:
        self.size, self.rows, self.rng = size, Rows(), random.Random(0)
        self.project = projects.create(
            name="City hotels", slug=slug, workflow="comparative", lead=links.owner()
        )
        self.labelling, self.writing = self.project.workflow_stages
        self.hotels = hotels.Hotels(self.project, self.rows, self.rng)
        self.people = Workforce(self.project, size.people, self.rows, self.rng)
        self.counts: dict[tuple[Stage, str], Counter[str]] = defaultdict(Counter)
        self.checks: list[tuple[int, Json]] = []  # task and key; the practice round comes first
        self.checks_done: Counter[int] = Counter()  # by member

    def run(self) -> None:
        number = 0
        while (progress := self.people.responses / self.size.responses) < 1:
            self.people.move_to(progress)
            self._add_item(number := number + 1, progress)
        for _ in range(self.size.drafts):
            self._save(self.hotels.add_pair())
        self.people.close_accounts()
        self._add_history()
        self.rows.finish()
        browsing.recount(self.project)
        for (stage, topic), counts in self.counts.items():
            stage.tallies.create(topic=topic, counts=counts)
        sizes = {"practice_size": PRACTICE_TASKS, "gold_size": len(self.checks) - PRACTICE_TASKS}
        Stage.objects.filter(pk=self.labelling.pk).update(**sizes)

    def _add_item(self, number: int, progress: float) -> None:
        item = self.hotels.add_pair()
        item.state, earlier = Item.State.ACTIVE, Results()
        for stage, until in ((self.labelling, LABELLED_UNTIL), (self.writing, WRITTEN_UNTIL)):
            tasks: list[Task] = []
            for spec in task_types.of(stage).build(stage, item, earlier):
                is_tied = stage == self.labelling and not tasks and number % ONE_TIED_IN == 10
                is_stale = stage == self.writing and number % ONE_STALE_IN == 15
                answers = self.rng.randrange(3) if progress > until else 3 - is_tied
                places = 3 if progress > until else answers
                tasks.append(self._add_task(stage, item, spec, answers, places, is_stale=is_stale))
            if any(task.state != Task.State.RESOLVED for task in tasks):
                item.stage = stage
                break
            earlier[stage.key] = [task.result for task in tasks if task.result]
        else:
            item.state = Item.State.DONE
            WORKFLOWS[self.project.workflow].finish(item, earlier)
        self._save(item)

    def _save(self, item: Item) -> None:
        self.rows.add(Item, **_columns(item, "project_id key title state stage_id references"))

    def _add_task(
        self, stage: Stage, item: Item, spec: TaskSpec, count: int, places: int, *, is_stale: bool
    ) -> Task:
        task = Task(stage=stage, item=item, key=spec.key, title=spec.title, payload=spec.payload)
        task.topic, task.basis = task_types.of(stage).topic(spec.payload), advancing.digest(spec)
        if is_stale:
            task.basis, task.changed_basis = "earlier", task.basis
        idler, *authors = self.rng.sample(self.people.crew, count + 1)
        answers = dict(zip(authors, self._answers(task, count), strict=True))
        if count == places:
            self._resolve(task, answers)
        task.tallied = tallies.share(task, places=places)
        self.counts[stage, task.topic].update(task.tallied | {tallies.RESPONSES: count})
        names = "stage_id item_id key title topic payload basis changed_basis state corrections"
        task.was_skipped = self.rng.random() < SKIPPED
        columns = _columns(task, f"{names} result agreement is_reviewed tallied was_skipped")
        task.pk = self.rows.add(Task, **columns)
        self._add_mishaps(task, idler)
        self._fill_slots(task, answers, Slot.State.FRESH if count < places else Slot.State.CLOSED)
        if task.agreement == 1 and len(self.checks) < PRACTICE_TASKS + self.size.hidden_checks:
            self._add_check(task, answers[authors[0]])
        return task

    def _answers(self, task: Task, count: int) -> list[Json]:
        if task.stage == self.writing:
            return [self._summary(task.payload) for _ in range(count)]
        truth = self._guess(task.payload)
        # Two voters are left only where a lead finished the task early, and they made a tie.
        doubt = 1 if count == 2 or self.rng.random() < DISPUTED else 0.07
        return [truth if voter < count - 1 else self._slip(truth, doubt) for voter in range(count)]

    def _guess(self, payload: Json) -> Json:
        labels = list(OPPOSITE)
        return {"labels": {row["id"]: self.rng.choice(labels) for row in payload["sentences"]}}

    def _slip(self, answer: Json, chance: float) -> Json:
        given = answer["labels"].items()
        return {"labels": {k: OPPOSITE[v] if self.rng.random() < chance else v for k, v in given}}

    def _summary(self, payload: Json) -> Json:
        boxes = [(box["key"], step["aspect"]) for step in payload["steps"] for box in step["boxes"]]
        texts = {key: hotels.opinion(self.rng, aspect) for key, aspect in boxes}
        return {"texts": texts, "marks": {}}

    def _resolve(self, task: Task, answers: dict[Member, Json]) -> None:
        kind = task_types.of(task.stage)
        by_pseudonym = {member.pseudonym: answer for member, answer in answers.items()}
        outcome = kind.resolve(task.payload, by_pseudonym, {})
        if task.stage == self.labelling and not outcome.ties and self.rng.random() < CORRECTED:
            task.corrections, task.is_reviewed = self._slip(outcome.result, 1)["labels"], True
            outcome = kind.relabel(outcome, task.corrections)
        task.result = outcome.result
        task.state = Task.State.TIED if outcome.ties else Task.State.RESOLVED
        task.agreement = agreement.observed(agreement.kappa_terms(kind.votes(task.result)))

    def _add_mishaps(self, task: Task, idler: Member) -> None:
        if task.corrections:
            entry = {"actor_id": self.people.lead.pk, "summary": "Corrected the labels"}
            self.rows.add(LogEntry, project_id=self.project.pk, task_id=task.pk, **entry)
        if task.was_skipped:
            self.people.hand(idler, task.stage, task.pk, "skipped")
        if self.rng.random() < REMOVED:
            invent = self._summary if task.stage == self.writing else self._guess
            self._submit(self.people.clicker, task, invent(task.payload), "removed")

    def _fill_slots(self, task: Task, answers: dict[Member, Json], others: Slot.State) -> None:
        place = {"task_id": task.pk, "stage_id": task.stage_id}
        for member, answer in answers.items():
            slot = self.rows.add(Slot, **place, member_id=member.pk, state=Slot.State.FILLED.value)
            self.people.desk(member, task.stage).cursor = slot
            self._submit(member, task, answer, "counted")
        for _ in range(task.stage.overlap - len(answers)):
            self.rows.add(Slot, **place, member_id=None, state=others.value)

    def _submit(self, member: Member, task: Task, answer: Json, state: str) -> None:
        is_edited = task.stage == self.writing and self.rng.random() < EDITED
        self.people.submit(member, task.stage, task.pk, answer, state, is_edited=is_edited)
        if task.stage == self.labelling and not member.is_lead:
            is_new = self.checks_done[member.pk] < PRACTICE_TASKS
            if is_new or self.rng.random() < CHECKED:
                self._answer_check(member)

    def _add_check(self, origin: Task, key: Json) -> None:
        state = "practice" if len(self.checks) < PRACTICE_TASKS else "gold"
        copied = _columns(origin, "stage_id key title topic payload")
        task = self.rows.add(Task, **copied, state=state)
        self.rows.add(Check, task_id=task, stage_id=origin.stage_id, origin_id=origin.pk, key=key)
        self.checks.append((task, key))

    def _answer_check(self, member: Member) -> None:
        if (number := self.checks_done[member.pk]) == len(self.checks):
            return
        self.checks_done[member.pk] += 1
        (task, key), desk = self.checks[number], self.people.desk(member, self.labelling)
        answer = self._slip(key, 0.5 if member is self.people.clicker else 0.08)
        right, asked = len(answer["labels"].items() & key["labels"].items()), len(key["labels"])
        marks: dict[str, Any] = {"right": right, "asked": asked}
        if number < PRACTICE_TASKS:
            desk.practice, marks["is_practice"] = Desk.Practice.PASSED, True
        else:
            desk.gold_right, desk.gold_asked = desk.gold_right + right, desk.gold_asked + asked
        self.people.submit(member, self.labelling, task, answer, "checked", **marks)

    def _add_history(self) -> None:
        """Add the imports and the jobs that the work would have come with."""
        documents = Document.objects.filter(entity__project=self.project).count()
        last, share = self.rows.next_id(Document) - 1, -(-documents // self.size.imports)
        for number, first in enumerate(range(last - documents + 1, last + 1, share), start=1):
            self.rows.add(
                Import,
                project_id=self.project.pk,
                title=f"reviews-{number}.csv",
                is_done=True,
                entities=share // hotels.REVIEWS_A_HOTEL,
                documents=share,
                first_document=first,
                last_document=min(first + share - 1, last),
            )
        for _ in range(self.size.jobs):
            job = {"kind": "annotation.start", "title": "Start 16 pairs", "state": "succeeded"}
            times = dict.fromkeys(("started_at", "finished_at"), self.people.now)
            self.rows.add(Job, scope=self.project.job_scope, **job, **times)


def _columns(row: object, names: str) -> dict[str, Any]:
    return {name: getattr(row, name) for name in names.split()}
