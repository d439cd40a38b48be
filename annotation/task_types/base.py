"""What the engine asks of a kind of screen. It knows no task type by name."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, ClassVar

from django import forms

from annotation.models import Item, Stage

Json = dict[str, Any]
Results = dict[str, list[Json]]  # an item's task results, by the key of their stage


@dataclass(frozen=True)
class TaskSpec:
    key: str
    title: str
    payload: Json
    # What the task rests on. Work done on it is stale once this changes; a rename is not that.
    basis: Any = None


@dataclass(frozen=True)
class Resolution:
    result: Json
    ties: dict[str, list[str]] = field(default_factory=dict)  # question -> the lead's choices


@dataclass(frozen=True)
class Question:
    """One row of the table in which a lead reads a task's responses."""

    key: str
    text: str
    answers: list[str]


class TaskType(ABC):
    # Its screen is templates/tasks/<name>.html, run by static/js/tasks/<name>.js.
    name: ClassVar[str]
    # The fields of Stage.options that a lead may set.
    options_form: ClassVar[type[forms.Form]]

    @abstractmethod
    def build(self, stage: Stage, item: Item, earlier: Results) -> list[TaskSpec]:
        """Return an item's tasks, given the results of all its earlier stages' tasks."""

    @abstractmethod
    def clean(self, payload: Json, answer: Json) -> Json:
        """Return the answer as it is stored, or raise InputError saying what to change."""

    @abstractmethod
    def resolve(self, payload: Json, answers: list[Json], decision: Json) -> Resolution:
        """Combine the counted answers. `decision` holds the lead's choices for ties."""

    @abstractmethod
    def questions(self, payload: Json, answers: list[Json]) -> list[Question]:
        """Lay answers side by side."""

    def context(self, payload: Json) -> tuple[str, list[str]] | None:
        """Return a heading and the texts that a lead needs beside the questions."""
        return None

    def agreement(self, results: Iterable[Json]) -> float | None:
        """Return Fleiss' kappa, where answers are votes."""
        return None
