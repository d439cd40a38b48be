"""What the engine asks of a kind of screen. It knows no task type by name."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any, ClassVar

from django import forms

from annotation.models import Item, Stage
from modeling.agreement import Votes
from modeling.errors import InputError

Json = dict[str, Any]
Answers = dict[str, Json]  # by their authors' pseudonyms, in the order that they were handed out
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
    poor_authors: list[str] = field(default_factory=list)  # found out only by comparison


@dataclass(frozen=True)
class Question:
    """One row of the table in which a lead reads a task's responses."""

    key: str
    text: str
    answers: list[str]
    is_vote: bool = False


@dataclass(frozen=True)
class Mark:
    """One part of an answer to a check, beside what the key has for it."""

    text: str
    given: str
    expected: str
    is_right: bool


@dataclass(frozen=True)
class Option:
    text: str
    note: str
    is_chosen: bool


@dataclass(frozen=True)
class Ruling:
    """A choice that the task type made. A lead's own comes back as decision["overrule"]."""

    title: str
    reason: str
    options: list[Option]


class TaskType(ABC):
    # Its screen is templates/tasks/<name>.html, run by static/js/tasks/<name>.js.
    name: ClassVar[str]
    # The fields of Stage.options that a lead may set.
    options_form: ClassVar[type[forms.Form]] = forms.Form
    # Whether `is_poor` judges its answers, so that people can be stopped for them.
    judges: ClassVar[bool] = False
    # Whether its answers end up in a reference, which their authors must then not judge.
    is_writing: ClassVar[bool] = False
    # What a lead is told when `answer_key` gives none.
    no_key: ClassVar[str] = "The responses agree on nothing. Choose one of them as the key."

    def build(self, stage: Stage, item: Item, earlier: Results) -> list[TaskSpec]:
        """Return an item's tasks, given the results of all its earlier stages' tasks.

        A standalone stage is given its tasks, and never asks for this.
        """
        return []

    @abstractmethod
    def clean(self, payload: Json, answer: Json) -> Json:
        """Return the answer as it is stored, or raise InputError saying what to change."""

    @abstractmethod
    def resolve(self, payload: Json, answers: Answers, decision: Json) -> Resolution:
        """Combine the counted answers. `decision` holds the lead's choices for ties."""

    @abstractmethod
    def questions(self, payload: Json, answers: list[Json]) -> list[Question]:
        """Lay answers side by side."""

    def feedback(self, payload: Json, answer: Json) -> Json:
        """Return advice on an unfinished answer. It is asked for as people type."""
        return {}

    def is_poor(self, answer: Json) -> bool | None:
        """Judge a cleaned answer, or return None for no verdict."""
        return None

    def follow_up(self, item: Item, key: str, result: Json) -> bool:
        """Act on a task's result. Return True if `build` now gives another task in its place."""
        return False

    def undo_follow_up(self, item: Item, key: str) -> bool:
        """Take back what `follow_up` did. Return True if `build` now gives that task again."""
        return False

    def ruling(self, payload: Json, result: Json) -> Ruling | None:
        return None

    def outline(self, payload: Json) -> list[str]:
        """List what a task takes from earlier stages, so that a lead can see what has changed."""
        return []

    def context(self, payload: Json) -> tuple[str, list[str]] | None:
        """Return a heading and the texts that a lead needs beside the questions."""
        return None

    def topic(self, payload: Json) -> str:
        """Return the heading under which a task is counted, such as its aspect."""
        return ""

    def votes(self, result: Json) -> list[Votes]:
        """Return the votes on each row, where answers are votes."""
        return []

    def relabel(self, resolution: Resolution, labels: dict[str, str]) -> Resolution:
        """Give rows these labels whatever the majority says, where answers are votes."""
        return resolution

    def words_to_read(self, payload: Json) -> int:
        """Return how much anyone must read at the least before they can answer."""
        return 0

    def answer_key(self, payload: Json, answers: list[Json]) -> Json | None:
        """Return what good answers agree on, or None if that is too little for a check."""
        return None

    def clean_key(self, payload: Json, key: Json) -> Json:
        """Return a lead's own key as it is stored, or raise InputError saying what to change."""
        return key

    def mark(self, payload: Json, key: Json, answer: Json) -> list[Mark]:
        """Hold a cleaned answer against a key."""
        return []


def written_text(answer: Json, *, limit: int, may_be_empty: bool = False) -> str:
    """Return the "text" of an answer, as one paragraph."""
    text = answer.get("text")
    if not isinstance(text, str) or not (may_be_empty or text.strip()):
        raise InputError("Write something first.")
    if len(text) > limit:
        raise InputError(f"This has {len(text):,} characters. The limit is {limit:,}.")
    return " ".join(text.split())
