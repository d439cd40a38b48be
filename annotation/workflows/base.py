"""A workflow's definition. Its run is the Stage, Item and Task rows of a project."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from annotation.models import Item, Project
from annotation.task_types.base import Results


@dataclass(frozen=True)
class StageDefaults:
    key: str
    name: str
    task_type: str
    overlap: int
    lease_minutes: int
    is_for_writers: bool = False
    options: dict[str, Any] = field(default_factory=dict)
    guidelines: str = field(init=False)

    def __post_init__(self) -> None:
        path = Path(__file__).parent / "guidelines" / f"{self.task_type}.md"
        object.__setattr__(self, "guidelines", path.read_text("utf-8").strip())


@dataclass(frozen=True)
class Words:
    """What pages call things. `item` and `document` take an s in the plural."""

    item: str
    entity: str
    entities: str
    document: str
    group: str


@dataclass(frozen=True)
class Workflow:
    key: str
    name: str
    words: Words
    # The URL names and labels of its own tabs. The first is where items are chosen.
    tabs: tuple[tuple[str, str], ...]
    item_page: str
    stages: tuple[StageDefaults, ...]
    # Fills in a finished item's references, and its extras if it has any.
    finish: Callable[[Item, Results], None]
    set_up: Callable[[Project], None] = lambda project: None
    is_ready: Callable[[Item], bool] = lambda item: True

    @property
    def items_page(self) -> str:
        return self.tabs[0][0]
