"""Letting a worker in. Nothing is stored before they consent."""

from django.db import transaction
from django.db.models import Q

from annotation.crowd import identity, leaving, places
from annotation.crowd.platforms import Arrival
from annotation.models import CrowdLink, Desk, Member, Project, Stage, Visit, Worker
from modeling.errors import InputError


class NotProved(InputError):
    """The id is taken, and whoever gave it has not shown that it is theirs."""


def earlier_visit(link: CrowdLink, worker: Worker, arrival: Arrival) -> Visit | None:
    """A platform lets a worker do each study or HIT once, however often they open it."""
    same = Q(batch_id__in=(arrival.batch_id, "")) if arrival.batch_id else Q()
    return link.visits.filter(same, worker=worker).order_by("pk").last()


def obstacle(link: CrowdLink, worker: Worker | None) -> str | None:
    """Say why somebody cannot take one of a link's places now."""
    project = link.stage.project
    if not link.is_open or link.stage.is_closed or project.state == Project.State.ARCHIVED:
        return "This job is closed."
    if project.state == Project.State.PAUSED:
        return "This job is paused."
    if worker and _is_unwanted(worker.member, link.stage):
        return "You cannot take more of this work, because of how your earlier tasks went."
    if not places.free(link):
        return "All the places in this job are taken."
    if not leaving.has_work(link.stage, worker.member if worker else None):
        return "There are no tasks for you in this job at the moment."
    return None


def _is_unwanted(member: Member, stage: Stage) -> bool:
    has_failed = member.desks.filter(stage=stage, practice=Desk.Practice.FAILED).exists()
    return has_failed or bool(member.stop_reason) or not member.is_active


def is_let_back(visit: Visit) -> bool:
    """Say whether a lead has lifted what screened a visit out, and it can take a place again."""
    return visit.state == Visit.State.SCREENED_OUT and not obstacle(visit.link, visit.worker)


def visit_under_way(worker: Worker) -> Visit | None:
    return worker.visits.filter(state=Visit.State.WORKING).first()


@transaction.atomic
def admit(link: CrowdLink, arrival: Arrival, *, resume_code: str) -> Visit:
    """Record consent to the link's text, and begin a visit or go on with the same one.

    A newcomer's `resume_code` becomes theirs. It was in the form that they sent, so that a double
    click, whose first reply is lost, does not lock them out.
    """
    link.stage.project.lock()
    link.refresh_from_db(fields=["places", "is_open"])
    worker = identity.find(link, arrival.platform_id)
    if worker and not identity.is_proved(worker, resume_code):
        raise NotProved("This ID has been here before.")
    if worker and (visit := earlier_visit(link, worker, arrival)):
        # They gave the job back on the platform, and took it again.
        _note(visit, arrival).save(update_fields=["batch_id", "submission_id", "submit_to"])
        return visit
    _check(link, worker)
    worker = worker or identity.enrol(link, arrival.platform_id, resume_code)
    _open_stage(worker.member, link.stage)
    consent, _ = link.consents.get_or_create(text=link.consent)
    visit = Visit(link=link, worker=worker, consent=consent, tasks=link.tasks_each)
    places.take(_note(visit, arrival))
    return visit


@transaction.atomic
def carry_on(visit: Visit) -> None:
    """Give a place again to somebody who left early, was away too long, or has been let back in."""
    visit.link.stage.project.lock()
    visit.refresh_from_db(fields=["state", "done_at_end"])
    if visit.state in (Visit.State.LEFT, Visit.State.SCREENED_OUT):
        _check(visit.link, visit.worker)
        places.take(visit)


def _check(link: CrowdLink, worker: Worker | None) -> None:
    if reason := obstacle(link, worker):
        raise InputError(reason)
    if worker and visit_under_way(worker):
        raise InputError("Finish the job that you have under way first.")


def _note(visit: Visit, arrival: Arrival) -> Visit:
    visit.batch_id = arrival.batch_id or visit.batch_id
    visit.submission_id = arrival.submission_id or visit.submission_id
    visit.submit_to = arrival.submit_to
    return visit


def _open_stage(member: Member, stage: Stage) -> None:
    member.stage_ids = sorted({*(member.stage_ids or []), stage.pk})
    member.is_writer |= stage.is_for_writers
    member.save(update_fields=["stage_ids", "is_writer"])


def ask_for_code(worker: Worker) -> None:
    """Show the leads that somebody with this id cannot get in."""
    Worker.objects.filter(pk=worker.pk).update(is_locked_out=True)
