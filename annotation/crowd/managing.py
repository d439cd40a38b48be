"""What a lead does with crowd links and their workers."""

from django.db import transaction

from annotation.accounts.links import hashed, new_token
from annotation.crowd import identity, platforms
from annotation.crowd.forms import CrowdLinkForm
from annotation.models import CrowdLink, Member, Worker
from annotation.review import log
from modeling.errors import InputError


@transaction.atomic
def save(form: CrowdLinkForm, lead: Member) -> CrowdLink:
    """Make or change a link. Visits that have begun keep their number of tasks."""
    lead.project.lock()
    link = form.save(commit=False)
    link.name = link.name or _usual_name(link)
    if link.pk is None:
        link.token = new_token()
        link.save()
        log.record(lead.project, lead, f"{link.stage}: made the crowd link “{link}”")
    elif changed := [name for name, old in form.initial.items() if old != getattr(link, name)]:
        link.save(update_fields=changed)
        what = ", ".join(str(form[name].label).lower() for name in changed)
        log.record(lead.project, lead, f"Changed the crowd link “{link}”: {what}")
    return link


def _usual_name(link: CrowdLink) -> str:
    platform = platforms.of(link)
    return f"{link.stage} on {platform.name}"[:100] if platform.worker else link.stage.name


def set_open(link: CrowdLink, is_open: bool, lead: Member) -> None:
    link.is_open = is_open
    link.save(update_fields=["is_open"])
    log.record(lead.project, lead, f"{'Opened' if is_open else 'Closed'} the crowd link “{link}”")


@transaction.atomic
def delete(link: CrowdLink, lead: Member) -> None:
    lead.project.lock()
    if link.visits.exists():
        raise InputError("This link is the record of its workers’ consent. Close it instead.")
    log.record(lead.project, lead, f"Deleted the crowd link “{link}”")
    link.delete()


def new_resume_code(worker: Worker, lead: Member) -> str:
    """Return a new code. The old one ends, and with it every browser's hold on the work."""
    if not worker.platform_id:
        raise InputError("This worker’s ID is erased, so nobody can resume their work.")
    code = identity.new_resume_code()
    worker.resume_hash, worker.is_locked_out = hashed(code), False
    worker.save(update_fields=["resume_hash", "is_locked_out"])
    log.record(lead.project, lead, "Made a new resume code", member=worker.member)
    return code


def free_id(worker: Worker, lead: Member) -> None:
    """Let an id's owner start afresh, where somebody else has used it."""
    identity.forget(worker.member)
    log.record(lead.project, lead, "Freed a crowd worker’s ID", member=worker.member)
