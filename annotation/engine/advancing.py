"""Resolving tasks, and moving an item through its workflow as they resolve."""

import hashlib
from collections import defaultdict

import orjson
from django.db.models import Exists, F, OuterRef, QuerySet

from annotation import task_types
from annotation.engine import slots, tallies
from annotation.models import Assignment, Item, Response, Stage, Task
from annotation.models.tasks import AWAITED
from annotation.task_types import voting
from annotation.task_types.base import Answers, Json, Resolution, Results, TaskSpec
from annotation.workflows import WORKFLOWS
from modeling import agreement
from modeling.dawid_skene import Estimate

State = Task.State
# Where agreement ends a task, every row's first label must be so many votes ahead.
CLEAR_LEAD = 2


def lock_item(item_id: int) -> Item:
    """Lock an item, and with it the states and results of all its tasks."""
    return Item.objects.select_for_update(no_key=True).get(pk=item_id)


def lock_task(task: Task) -> Item | None:
    """Lock a task's item and return it. A task that has none is locked itself."""
    if task.item_id:
        return lock_item(task.item_id)
    Task.objects.select_for_update(no_key=True).only("pk").get(pk=task.pk)
    return None


def is_withdrawn(item: Item | None) -> bool:
    return item is not None and item.state == Item.State.WITHDRAWN


def live_tasks(item: Item) -> QuerySet[Task]:
    return item.tasks.exclude(state=State.RETIRED).order_by("pk")


def newest_responses(task: Task) -> QuerySet[Response]:
    newest = Response.objects.filter(assignment__task=task, revision=F("assignment__revision"))
    return newest.order_by("assignment")


def counted_responses(task: Task) -> QuerySet[Response]:
    return newest_responses(task).filter(assignment__state=Assignment.State.COUNTED)


def counted_answers(task: Task) -> Answers:
    return dict(counted_responses(task).values_list("assignment__member__pseudonym", "data"))


def resolution(task: Task, answers: Answers, *, decision: Json) -> Resolution:
    outcome = outcome_of_votes(task, answers, decision)
    kind = task_types.of(task.stage)
    return kind.relabel(outcome, task.corrections) if task.corrections else outcome


def outcome_of_votes(task: Task, answers: Answers, decision: Json) -> Resolution:
    """Resolve answers as the stage is set to, before any corrections."""
    kind = task_types.of(task.stage)
    outcome = kind.resolve(task.payload, answers, decision)
    if not task.stage.weighs_voters:
        return outcome
    estimate = Estimate(**task.stage.voters.estimate)
    return kind.relabel(outcome, voting.weighed_labels(answers, estimate, decision))


def resolve(item: Item | None, task_id: int, *, by_lead: bool = False) -> None:
    """Work out the result of a locked task that has no unfilled slot, and move on."""
    task = Task.objects.select_related("stage").get(pk=task_id)
    if task.state == State.RETIRED or is_withdrawn(item):
        return
    answers = counted_answers(task)
    outcome = resolution(task, answers, decision=task.decision or {})
    votes = task_types.of(task.stage).votes(outcome.result)
    task.is_reviewed = by_lead or (task.is_reviewed and outcome.result == task.result)
    if _wants_another_vote(task, votes, len(answers)):
        slots.fit(task, len(answers) + 1)
        reopen(item, task)
        return
    task.result, task.state = outcome.result, State.TIED if outcome.ties else State.RESOLVED
    task.agreement = agreement.observed(agreement.kappa_terms(votes))
    tallies.restate(task, places=len(answers))
    task.save(update_fields=["result", "state", "agreement", "is_reviewed", "tallied"])
    if outcome.poor_authors:
        task.assignments.filter(member__pseudonym__in=outcome.poor_authors).update(is_poor=True)
    if item is None:
        return
    if not outcome.ties and task_types.of(task.stage).follow_up(item, task.key, outcome.result):
        rebuild(task, item)
    else:
        advance(item, changed=task.stage.position)


def _wants_another_vote(task: Task, votes: list[agreement.Votes], voters: int) -> bool:
    may_ask = task.stage.ends_on_agreement and voters < task.stage.overlap and not task.is_reviewed
    return may_ask and any(agreement.lead(row) < CLEAR_LEAD for row in votes)


def reopen(item: Item | None, task: Task) -> None:
    """Take back the result of a locked task that has an unfilled slot."""
    unresolved = {"state": State.OPEN, "result": None, "agreement": None, "is_reviewed": False}
    Task.objects.filter(pk=task.pk).update(**unresolved)
    tallies.refresh([task.pk])
    if item and not is_withdrawn(item):
        advance(item, changed=task.stage.position)


def doubt_later_work(item: Item | None, task: Task) -> None:
    """Mark what was built on a task as stale. The mark goes if the result comes back the same."""
    if item and not is_withdrawn(item):
        later = live_tasks(item).filter(stage__position__gt=task.stage.position)
        started = Assignment.objects.filter(task=OuterRef("pk"))
        later.filter(Exists(started)).update(changed_basis=AWAITED)


def rebuild(task: Task, item: Item) -> None:
    """Retire a locked item's task, and make whatever its stage now calls for."""
    retire(task)
    advance(item, changed=task.stage.position - 1)


def advance(item: Item, *, changed: int = -1) -> None:
    """Bring a locked item's stages after position `changed` in line with the results so far."""
    tasks = list(live_tasks(item).defer("payload"))
    earlier: Results = {}
    for stage in Stage.objects.filter(project=item.project_id, is_standalone=False):
        own = [task for task in tasks if task.stage_id == stage.pk]
        if stage.position > changed:
            own = _reconcile(stage, item, own, task_types.of(stage).build(stage, item, earlier))
        if any(task.state != State.RESOLVED for task in own):
            item.state, item.stage, item.references = Item.State.ACTIVE, stage, None
            break
        earlier[stage.key] = [task.result for task in own if task.result]
    else:
        item.state, item.stage = Item.State.DONE, None
        WORKFLOWS[item.project.workflow].finish(item, earlier)
    item.save(update_fields=["state", "stage", "references", "extras"])


def changes_under(task: Task, item: Item) -> tuple[list[str], list[str]]:
    """Return what a stale task shows that it no longer would, and what it would show instead."""
    earlier: Results = defaultdict(list)
    resolved = live_tasks(item).filter(state=State.RESOLVED)
    for key, result in resolved.values_list("stage__key", "result"):
        earlier[key].append(result or {})
    kind = task_types.of(task.stage)
    specs = (spec for spec in kind.build(task.stage, item, earlier) if spec.key == task.key)
    old = kind.outline(task.payload)
    new = [line for spec in specs for line in kind.outline(spec.payload)]
    return [line for line in old if line not in new], [line for line in new if line not in old]


def retire(task: Task) -> None:
    slots.close(task)
    task.state, task.changed_basis = State.RETIRED, ""
    task.agreement = None
    task.save(update_fields=["state", "changed_basis", "agreement"])
    tallies.refresh([task.pk])


def digest(spec: TaskSpec) -> str:
    return hashlib.blake2b(orjson.dumps(spec.basis), digest_size=16).hexdigest()


def _reconcile(stage: Stage, item: Item, tasks: list[Task], specs: list[TaskSpec]) -> list[Task]:
    """Make the missing tasks. An outdated one is replaced, or marked stale if work went into it."""
    wanted = {spec.key: spec for spec in specs}
    kept = []
    for task in tasks:
        spec = wanted.pop(task.key, None)
        if spec is None or ((basis := digest(spec)) != task.basis and not was_started(task)):
            retire(task)
            wanted |= {task.key: spec} if spec else {}
            continue
        task.changed_basis = "" if basis == task.basis else basis
        task.save(update_fields=["changed_basis"])
        kept.append(task)
    return kept + _create(stage, item, list(wanted.values()))


def was_started(task: Task) -> bool:
    slots.lock_all(task)  # a claim under way either ends first or passes these slots by
    return task.assignments.exists()


def _create(stage: Stage, item: Item, specs: list[TaskSpec]) -> list[Task]:
    tasks = [
        Task(
            stage=stage,
            item=item,
            key=spec.key,
            title=spec.title,
            topic=task_types.of(stage).topic(spec.payload),
            payload=spec.payload,
            basis=digest(spec),
        )
        for spec in specs
    ]
    return slots.create_with(tasks, stage)
