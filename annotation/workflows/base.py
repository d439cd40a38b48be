"""A workflow's definition. Its run is the Stage, Item and Task rows of a project."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from annotation.models import Project


@dataclass(frozen=True)
class StageDefaults:
    key: str
    name: str
    task_type: str
    overlap: int
    lease_minutes: int
    guidelines: str
    options: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Workflow:
    key: str
    name: str
    stages: tuple[StageDefaults, ...]
    # Gives a new project whatever else the workflow needs.
    set_up: Callable[[Project], None]
    # Turns the results of an item's last stage into its references, by part.
    references: Callable[[list[Any]], dict[str, list[str]]]
