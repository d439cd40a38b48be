"""A project's list of aspects."""

from collections.abc import Sequence

from django.db.models import Exists, OuterRef, QuerySet

from annotation.aspects.changes import locked, mark_stale
from annotation.models import Aspect, Item, Project, Sentence
from modeling.aspects.definitions import (
    Definition,
    check_names,
    example_lines,
    hotel_aspects,
    tidy,
)
from modeling.errors import InputError


def add_default_aspects(project: Project) -> None:
    _create(project, hotel_aspects())


def definition_of(aspect: Aspect) -> Definition:
    return Definition(aspect.name, aspect.description, example_lines(aspect.examples))


def with_use(project: Project) -> QuerySet[Aspect]:
    """The project's aspects, each with `is_in_use`: tasks were built from its sentences."""
    started = Sentence.objects.exclude(side__item__state=Item.State.DRAFT)
    return project.aspects.annotate(is_in_use=Exists(started.filter(aspect=OuterRef("pk"))))


def add(project: Project, definition: Definition) -> Aspect:
    with locked(project):
        present = list(project.aspects.all())
        check_names([*(aspect.name for aspect in present), tidy(definition.name)])
        position = present[-1].position + 1 if present else 0
        mark_stale(project)
        return project.aspects.create(position=position, **_fields(definition))


def edit(aspect: Aspect, definition: Definition) -> None:
    project, fields = aspect.project, _fields(definition)
    with locked(project):
        others = project.aspects.exclude(pk=aspect.pk).values_list("name", flat=True)
        check_names([*others, fields["name"]])
        if project.aspects.filter(pk=aspect.pk).exclude(**fields).update(**fields):
            mark_stale(project)


def shift(aspect: Aspect, places: int) -> None:
    """Move an aspect down the list, or up it for a negative number of places."""
    with locked(aspect.project):
        order = list(Aspect.objects.filter(project=aspect.project))
        if aspect not in order:
            return
        index = order.index(aspect)
        order.insert(max(index + places, 0), order.pop(index))
        for position, listed in enumerate(order):
            listed.position = position
        Aspect.objects.bulk_update(order, ["position"])


def delete(aspect: Aspect) -> None:
    """Delete an aspect and its labels. Its sentences are left to be grouped again."""
    project = aspect.project
    with locked(project):
        if not project.aspects.exclude(pk=aspect.pk).exists():
            raise InputError("A project needs at least one aspect. Add another one first.")
        _delete(project, with_use(project).filter(pk=aspect.pk))


def replace_all(project: Project, definitions: Sequence[Definition]) -> None:
    """Start again with other aspects. Every sentence is left to be grouped again."""
    check_names([definition.name for definition in definitions])
    with locked(project):
        _delete(project, with_use(project))
        project.label_files.all().delete()
        _create(project, definitions)


def _delete(project: Project, aspects: QuerySet[Aspect]) -> None:
    if used := aspects.filter(is_in_use=True).first():  # type: ignore[misc]
        raise InputError(
            f"“{used}” cannot be deleted: annotation has started on pairs whose tasks were built "
            "from its sentences."
        )
    aspects.delete()
    mark_stale(project)


def _create(project: Project, definitions: Sequence[Definition]) -> None:
    Aspect.objects.bulk_create(
        Aspect(project=project, position=position, **_fields(definition))
        for position, definition in enumerate(definitions)
    )


def _fields(definition: Definition) -> dict[str, str]:
    return {
        "name": tidy(definition.name),
        "description": tidy(definition.description),
        "examples": "\n".join(definition.examples),
    }
