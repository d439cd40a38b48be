"""Give work that is already stored its totals, marks and first version of the guidelines."""

from collections import Counter, defaultdict
from itertools import islice
from typing import Any

from django.apps.registry import Apps
from django.db import migrations
from django.db.models import Count, F, Max, Q
from django.db.models.functions import TruncHour

FILLED, CLOSED = 3, 4


def vote_terms(task: Any) -> dict[str, float]:
    terms: Any = Counter()
    for votes in (task.result or {}).get("votes", {}).values():
        if (voters := sum(votes.values())) > 1:
            terms["agreement"] += sum(n * (n - 1) for n in votes.values()) / (voters * (voters - 1))
            terms["subjects"] += 1
            terms.update({f"votes:{label}": count for label, count in votes.items()})
    return terms


def count_tasks(apps: Apps, stage: Any) -> None:
    Task, Tally = apps.get_model("annotation", "Task"), apps.get_model("annotation", "Tally")
    ids = iter(list(stage.tasks.values_list("pk", flat=True)))
    totals: dict[str, Any] = defaultdict(Counter)
    while batch := list(islice(ids, 500)):
        tasks = Task.objects.filter(pk__in=batch).select_related("item")
        slots = stage.slots.model.objects.filter(task__in=batch).values_list("task")
        filled = Count("pk", filter=Q(state=FILLED))
        counts = {row[0]: row[1:] for row in slots.annotate(filled=filled, places=Count("pk", filter=~Q(state=CLOSED)))}
        alike = defaultdict(list)
        for task in tasks:
            responses, places = counts.get(task.pk, (0, 0))
            topic, terms = task.payload.get("aspect", ""), vote_terms(task)
            if task.state == "retired" or (task.item and task.item.state == "withdrawn"):
                share, terms = {"responses": -responses}, {}
            else:
                share = {"tasks": 1, task.state: 1, "places": places, **terms}
            totals[topic].update(share)
            totals[topic].update(responses=responses)
            agreement = terms["agreement"] / terms["subjects"] if terms else None
            alike[topic, agreement, tuple(share.items())].append(task.pk)
        for (topic, agreement, counted), pks in alike.items():
            Task.objects.filter(pk__in=pks).update(topic=topic, agreement=agreement, tallied=dict(counted))
    Tally.objects.bulk_create(Tally(stage=stage, topic=t, counts=c) for t, c in totals.items())


def count_shifts(apps: Apps, stage: Any) -> None:
    Response, Shift = apps.get_model("annotation", "Response"), apps.get_model("annotation", "Shift")
    firsts = Response.objects.filter(assignment__stage=stage, revision=1)
    hours = firsts.values_list("assignment__member", TruncHour("created_at")).annotate(Count("pk"))
    Shift.objects.bulk_create(
        Shift(stage=stage, member_id=member, hour=hour, done=done) for member, hour, done in hours
    )


def log_removals(apps: Apps) -> None:
    """A job that removes somebody's work now belongs to an entry in the log."""
    Member, LogEntry = apps.get_model("annotation", "Member"), apps.get_model("annotation", "LogEntry")
    for job in apps.get_model("jobs", "Job").objects.filter(kind="annotation.reopen").exclude(state="succeeded"):
        member = Member.objects.get(pk=job.arguments["member_id"])
        stage = member.project.stages.filter(task_type="qa_rewriting").first()
        until = member.assignments.aggregate(last=Max("pk", default=0))["last"] if stage else 0
        entry = LogEntry.objects.create(
            project=member.project,
            member=member,
            job=job,
            summary="Removed their rewrites.",
            undo={"kind": "remove_work", "stage": stage and stage.pk, "until": until},
        )
        job.arguments = {"entry_id": entry.pk}
        job.save(update_fields=["arguments"])


def count(apps: Apps, schema_editor: Any) -> None:
    for stage in apps.get_model("annotation", "Stage").objects.all():
        stage.versions.create(number=1, text=stage.guidelines)
        count_tasks(apps, stage)
        count_shifts(apps, stage)
        stage.desks.update(untimed=F("done"))
        newest = stage.assignments.values_list("member").annotate(Max("responses__created_at"))
        for member, last_at in list(newest):
            stage.desks.filter(member=member).update(last_at=last_at)
        skips = stage.assignments.filter(state="skipped")
        stage.tasks.filter(pk__in=skips.values("task")).update(was_skipped=True)
    log_removals(apps)


class Migration(migrations.Migration):
    dependencies = [("annotation", "0002_campaigns")]
    operations = [migrations.RunPython(count, migrations.RunPython.noop)]
