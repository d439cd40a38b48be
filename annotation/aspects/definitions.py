"""A project's list of aspects."""

from annotation.models import Aspect, Project


def add_default_aspects(project: Project) -> None:
    names = ["general", "staff", "food", "location", "room", "others"]
    Aspect.objects.bulk_create(
        Aspect(project=project, name=name, position=i) for i, name in enumerate(names)
    )
