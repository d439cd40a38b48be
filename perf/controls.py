"""An annotator for a labelling project, with every control off or on. Needs Django set up."""

from django.contrib.auth.models import User
from django.db import transaction
from django.urls import reverse

from annotation import projects
from annotation.models import Role, Stage, Task
from annotation.quality import checks
from perf.filling import payloads

POOL = 200
# The speed rule is weighed at every submit, and at this limit it lets a program through.
RULES = {"fastest_wpm": 10**7, "redoes_stopped": True, "ends_on_agreement": True}


def leave_off(slug: str) -> str:
    """Return the username of a plain annotator."""
    user = User.objects.create_user("annotator")
    return str(projects.add_member(projects.find(slug), user=user, role=Role.ANNOTATOR))


@transaction.atomic
def turn_on(slug: str, quota: int) -> str:
    """Return the path by which a worker from Prolific enters."""
    stages = Stage.objects.filter(project__slug=slug, key="label")
    stages.update(gold_percent=10, **RULES)
    stage = stages.get()
    for number, payload in enumerate(payloads(sentences=3)[: POOL + 1]):
        kind = Task.State.GOLD if number else Task.State.PRACTICE
        key = {"labels": {sentence["id"]: "common" for sentence in payload["sentences"]}}
        checks.add(stage, kind, title=f"Task {number}", payload=payload, key=key)
    link = stage.crowd_links.create(
        token="timed", platform="prolific", places=1, tasks_each=quota, consent="I agree."
    )
    return reverse("crowd_enter", args=[link.token])
