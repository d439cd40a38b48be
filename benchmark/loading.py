"""What an address names. Each is looked for in the member's own project only."""

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from annotation.models import Member
from benchmark.models import Checkpoint, Run, Study, Upload, Version


def version(member: Member, number: int) -> Version:
    return get_object_or_404(member.project.versions, number=number)


def run(member: Member, number: int, run_id: int) -> Run:
    return get_object_or_404(version(member, number).runs.select_related("job"), pk=run_id)


def checkpoint(member: Member, number: int, run_id: int) -> Checkpoint:
    """Return the checkpoint that a run trained."""
    return get_object_or_404(member.project.checkpoints, run=run(member, number, run_id))


def study(member: Member, number: int, study_id: int) -> Study:
    return get_object_or_404(version(member, number).studies.select_related("job"), pk=study_id)


def uploads(member: Member) -> QuerySet[Upload]:
    """A lead sees everyone's uploads, and a researcher their own."""
    found = member.project.output_uploads.all()
    return found if member.is_lead else found.filter(author=member)


def upload(member: Member, pk: int) -> Upload:
    return get_object_or_404(uploads(member), pk=pk)
