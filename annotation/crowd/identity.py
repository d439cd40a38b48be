"""Who a worker is on their platform, and the secret by which they show it."""

import re
import secrets
from collections.abc import Iterable

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models.functions import Lower
from django.utils.crypto import constant_time_compare, get_random_string

from annotation import projects
from annotation.accounts.links import hashed
from annotation.crowd import places
from annotation.models import CrowdLink, Member, Role, Visit, Worker
from modeling.errors import InputError

LETTERS = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ"  # none that is easily taken for another
RESUME_CODE = re.compile("-".join([f"[{LETTERS}]{{4}}"] * 4))


def new_code(length: int) -> str:
    return get_random_string(length, LETTERS)


def platform_ids(members: Iterable[Member]) -> dict[int, tuple[str, str]]:
    """Return the platform's key and the worker's id there, by member, for those who have one."""
    known = Worker.objects.filter(member__in=members).exclude(platform_id="")
    rows = known.values_list("member", "platform", "platform_id")
    return {member: (platform, platform_id) for member, platform, platform_id in rows}


@transaction.atomic
def forget(member: Member) -> None:
    """Erase all that ties a member to a platform. Their id then enters as a newcomer's would."""
    member.project.lock()
    visits = Visit.objects.filter(worker__member=member)
    for visit in visits.filter(state=Visit.State.WORKING):
        places.end(visit, Visit.State.LEFT)
    visits.update(batch_id="", submission_id="", code="")
    Worker.objects.filter(member=member).update(platform_id="", resume_hash="", is_locked_out=False)


def find(link: CrowdLink, platform_id: str) -> Worker | None:
    workers = link.stage.project.workers.filter(platform=link.platform, platform_id__gt="")
    same = workers.alias(folded=Lower("platform_id")).filter(folded=platform_id.lower())
    return same.select_related("member__project").first()


def enrol(link: CrowdLink, platform_id: str, resume_code: str) -> Worker:
    """Make a member whose account has no password, and whose name says nothing."""
    if not RESUME_CODE.fullmatch(resume_code):
        raise InputError("The form was incomplete. Open the job again.")
    project = link.stage.project
    user = User.objects.create_user(f"worker-{secrets.token_hex(5)}")
    return project.workers.create(
        member=projects.add_member(project, user=user, role=Role.ANNOTATOR),
        platform=link.platform,
        platform_id=platform_id,
        resume_hash=hashed(resume_code),
    )


def new_resume_code() -> str:
    return as_issued(new_code(16))  # 80 bits


def as_issued(typed: str) -> str:
    """Return a resume code as it was issued, whatever its case, spaces and hyphens."""
    letters = "".join(letter for letter in typed.upper() if letter in LETTERS)
    return "-".join(letters[first : first + 4] for first in range(0, len(letters), 4))


def is_proved(worker: Worker, code: str) -> bool:
    return constant_time_compare(hashed(as_issued(code)), worker.resume_hash)
