"""What both sample projects need."""

import tempfile
from collections.abc import Callable
from pathlib import Path

import orjson
from django.contrib.auth.models import User

from annotation import projects
from annotation.corpus.importing import import_files
from annotation.engine import claiming, responding
from annotation.models import Member, Project, Role, Stage
from annotation.task_types.base import Json


def sample_project(
    owner: User, *, name: str, slug: str, workflow: str, rows: list[Json]
) -> tuple[Project, list[Member]]:
    """Return a project with these rows imported, and the three models that work in it."""
    slug = projects.free_slug(slug)
    project = projects.create(name=name, slug=slug, workflow=workflow, lead=owner, is_sample=True)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model-written.json")
        path.write_bytes(orjson.dumps(rows))
        import_files(project, [path])
    users = [_model_user(f"model {number}") for number in (1, 2, 3)]
    return project, [projects.add_member(project, user=u, role=Role.ANNOTATOR) for u in users]


def _model_user(name: str) -> User:
    """People cannot choose a name with a space in it, and nobody can sign in to these."""
    return User.objects.filter(username=name).first() or (
        User.objects.create_user(name, is_active=False)
    )


def answer_all(member: Member, stage: Stage, answer: Callable[[Json], Json]) -> None:
    _, assignment = claiming.claim(member, stage)
    while assignment:
        task = assignment.task
        receipt = responding.submit(member, stage, task.pk, answer=answer(task.payload))
        assignment = receipt.following
