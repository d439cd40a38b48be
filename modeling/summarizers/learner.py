"""The interface of systems that train weights, and keep them in a checkpoint's folder."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from modeling.summarizers.base import Lesson, Summarizer, Texts
from modeling.training.watching import Findings, Watcher


@dataclass(frozen=True)
class Course:
    """All that a system may learn from."""

    train: Sequence[Lesson]
    dev: Sequence[Lesson] = ()
    # Yields each entity's reviews, less the benchmark's own entities. It may be called again.
    corpus: Callable[[], Iterable[Texts]] | None = None


class Learner(Summarizer):
    @property
    def trains(self) -> bool:
        """False where the settings ask for a pretrained model as it is."""
        return True

    @property
    def reads_corpus(self) -> bool:
        """Whether these settings learn from reviews without references."""
        return False

    @abstractmethod
    def train(self, course: Course, folder: Path, watcher: Watcher) -> Findings:
        """Write weights into the folder, and fill in every setting left open.

        A folder that an interrupted call left, with the same course and settings, is resumed.
        Several processes may call this together, under `accelerate launch`.
        """

    @abstractmethod
    def load(self, folder: Path) -> None:
        """Summarize with the weights that `train` wrote. The settings may change afterwards."""
