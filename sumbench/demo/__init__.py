"""Small model-written projects, with work waiting at each stage.

They are built through the same functions that people's work goes through.
"""

from django.contrib.auth.models import User
from django.db import transaction

from annotation.models import Project
from benchmark import runs, versions
from sumbench.demo import history, hotels, products

_BUILDERS = {"qa": products.build, "comparative": hotels.build}


def ensure_demo(owner: User) -> None:
    """Add each workflow's sample project, unless this site has it."""
    for workflow, build in _BUILDERS.items():
        if not Project.objects.filter(is_sample=True, workflow=workflow).exists():
            with transaction.atomic():
                project = build(owner)
                history.invent(project, project.members.get(user=owner))
                version = versions.freeze(project).version
                runs.execute(runs.create(version, system="lexrank-tfidf"))
