"""What training tells while it runs and when it ends. Importing this does not import torch."""

from collections.abc import Callable
from dataclasses import dataclass, field

from modeling.progress import Progress, silent

# Under a checkpoint's folder, while its training is unfinished.
RESUME_FOLDER = "resume"


@dataclass(frozen=True, slots=True)
class Point:
    """A reading on a training curve."""

    model: str  # the name of its folder in the checkpoint
    stage: str  # as people read it: "Few-shot"
    step: int  # counted through all of the model's stages
    loss: float  # the mean since the point before
    dev_rouge1: float | None = None


@dataclass(frozen=True, slots=True)
class Trial:
    """How one value of delta or gamma did on dev."""

    setting: str
    value: float
    metric: str  # as people read it: "ROUGE-1"
    quality: float  # against the references
    overlap: float  # delta: between a pair's contrastive summaries; gamma: between pairs
    is_chosen: bool = False


@dataclass
class Findings:
    history: list[Point] = field(default_factory=list)
    kept_steps: dict[str, int] = field(default_factory=dict)  # by model
    trials: list[Trial] = field(default_factory=list)
    examples: int = 0  # that were trained on, self-supervised ones included
    examples_cut: int = 0
    tokens_cut: int = 0
    seconds: float = 0.0  # over all attempts
    hardware: str = ""
    notes: list[str] = field(default_factory=list)  # sentences, such as how an LED was made


def _ignore(*_: object) -> None:
    pass


@dataclass(frozen=True)
class Watcher:
    progress: Progress = silent
    # Gets the whole curve each time, so a resumed run replaces what a killed one drew.
    history: Callable[[list[Point]], None] = _ignore
    # The folder now holds all that is needed to resume. It stays still until this returns.
    saved: Callable[[], None] = _ignore
    log: Callable[[str], None] = _ignore
