"""Picking the entities to summarize."""

import random

from django.db.models import Exists, OuterRef, QuerySet

from annotation.comparative.pairs import Directory
from annotation.models import Document, Entity, Project
from modeling.errors import InputError


def readable(project: Project) -> QuerySet[Entity]:
    return project.entities.filter(Exists(Document.objects.filter(entity=OuterRef("pk"))))


def find(project: Project, text: str) -> Entity:
    """The directory forgives spacing and explains a miss, but it reads every entity."""
    own = project.entities
    found = list(own.filter(key=text) or own.filter(name__iexact=text)[:2])
    return found[0] if len(found) == 1 else Directory(project).find(text)


def draw(project: Project, count: int) -> list[Entity]:
    """Draw different entities at random, from one region if the first has neighbours."""
    drawn: list[Entity] = []
    for _ in range(count):
        others = readable(project).exclude(pk__in=[entity.pk for entity in drawn])
        neighbour = _one_of(others.filter(region=drawn[0].region)) if drawn else None
        if not (entity := neighbour or _one_of(others)):
            raise InputError("The corpus has too few entities for this.")
        drawn.append(entity)
    return drawn


def _one_of(entities: QuerySet[Entity]) -> Entity | None:
    count = entities.count()
    return entities.order_by("key")[random.randrange(count) :].first() if count else None
