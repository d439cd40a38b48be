"""A lead's actions that touch many tasks."""

from dataclasses import asdict

from annotation.engine import stopping
from annotation.models import LogEntry, Member, Stage
from annotation.review import people, voters
from jobs.registry import job
from jobs.running import JobContext


@job(stopping.REOPEN)
def remove_work(context: JobContext, *, entry_id: int) -> dict[str, int]:
    removed = people.carry_out_removal(LogEntry.objects.get(pk=entry_id), context.progress)
    context.log(f"Responses removed: {removed:,}.")
    return {"removed": removed}


@job(people.PUT_BACK)
def put_back(context: JobContext, *, entry_id: int) -> dict[str, int]:
    outcome = people.put_back(LogEntry.objects.get(pk=entry_id), context.progress)
    context.log(
        f"Responses put back: {outcome.tasks:,}. Of those, kept but not counted since someone "
        f"else has filled their place: {outcome.crowded_out:,}. Left removed, since later work "
        f"rests on that: {outcome.refused:,}."
    )
    return asdict(outcome)


@job(voters.FIT)
def fit_voters(context: JobContext, *, stage_id: int, member_id: int) -> None:
    voters.fit(Stage.objects.get(pk=stage_id), Member.objects.get(pk=member_id), context.progress)


@job(voters.REWEIGH)
def reweigh(context: JobContext, *, stage_id: int, entry_id: int) -> dict[str, int]:
    entry = LogEntry.objects.get(pk=entry_id)
    changed = people.put_back(entry, context.progress).tasks if entry.is_undone else 0
    changed += voters.reweigh(Stage.objects.get(pk=stage_id), entry, context.progress)
    context.log(f"Tasks resolved again: {changed:,}.")
    return {"changed": changed}
