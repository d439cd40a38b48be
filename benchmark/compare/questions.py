"""What the page's form or address asks for, and the question that a worker gets from it."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any, Self
from urllib.parse import urlencode

from django.urls import reverse

from annotation.models import Entity, Project
from benchmark.compare import entities, sources, writers
from benchmark.compare.sources import Selection
from benchmark.conventions import convention_of
from modeling.errors import InputError
from modeling.parts import PRODUCT_KINDS


@dataclass(frozen=True)
class Question:
    """All that an answer depends on, so that equal questions have one answer."""

    project_id: int
    writer: str  # its key
    edition: int
    settings: dict[str, float]
    selections: list[Selection]

    @property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps(asdict(self), sort_keys=True).encode()).hexdigest()

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        return replace(cls(**fields), selections=[Selection(**one) for one in fields["selections"]])


class Form:
    """The choices as they were typed. They may be incomplete or wrong."""

    def __init__(self, project: Project, given: Mapping[str, Any]) -> None:
        def text(name: str) -> str:
            return given.get(name, "").replace("\0", "").strip()  # PostgreSQL refuses a NUL.

        self.project, self.writers = project, writers.of(project)
        self.is_of_products = convention_of(project).kinds == PRODUCT_KINDS
        self.writer_key = text("system") or next(iter(self.writers))
        self.writer = self.writers.get(self.writer_key)
        self.typed = {name: text(name) for name in (["product"] if self.is_of_products else "ab")}
        # Another system starts at its own values, and not at those on the page that chose it.
        is_same = text("dials_of") in ("", self.writer_key)
        dials = self.writer.dials if self.writer and is_same else []
        self.values = {dial.option.name: text(dial.option.name) for dial in dials}
        self.found: dict[str, Entity] = {}

    def swap(self) -> None:
        self.typed = dict(zip(self.typed, reversed(self.typed.values()), strict=True))

    def draw(self) -> None:
        drawn = entities.draw(self.project, len(self.typed))
        self.typed = {name: entity.key for name, entity in zip(self.typed, drawn, strict=True)}

    def question(self) -> Question | None:
        """Return None while an entity is yet to be chosen. Names become ids on the way."""
        for name, text in self.typed.items():
            if text:
                self.found[name] = entities.find(self.project, text)
                self.typed[name] = self.found[name].key
        if self.writer is None:
            raise InputError("That checkpoint or system is no longer here. Choose another.")
        settings = self.writer.settings(self.values)
        if not self.is_complete:
            return None
        select = sources.of_product if self.is_of_products else sources.of_pair
        selections = select(*self.found.values())
        return Question(self.project.pk, self.writer.key, self.writer.edition, settings, selections)

    @property
    def is_complete(self) -> bool:
        return all(self.typed.values())

    @property
    def pickers(self) -> list[tuple[str, str, Entity | None]]:
        return [(name, text, self.found.get(name)) for name, text in self.typed.items()]

    @property
    def dials(self) -> list[tuple[writers.Dial, str]]:
        dials = self.writer.dials if self.writer else []
        return [(dial, self.values.get(dial.option.name) or f"{dial.chosen:g}") for dial in dials]

    @property
    def address(self) -> str:
        chosen = {"system": self.writer_key} | self.typed | self.values
        query = urlencode({name: value for name, value in chosen.items() if value})
        return f"{reverse('compare', args=[self.project.slug])}?{query}"
