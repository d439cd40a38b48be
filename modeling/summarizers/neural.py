"""What the encoder-decoder systems share. Torch is imported inside methods."""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from statistics import fmean, median_low
from typing import TYPE_CHECKING, Any, ClassVar

from modeling.errors import InputError
from modeling.networks.additions import Addition
from modeling.parts import Part, parts_of
from modeling.summarizers.base import Explained, Input, Lesson, Texts
from modeling.summarizers.learner import Course, Learner
from modeling.summarizers.neural_settings import NeuralSettings
from modeling.training.watching import Findings, Watcher

if TYPE_CHECKING:
    from modeling.decoding.beams import Search
    from modeling.networks.hardware import Budget, Hardware
    from modeling.networks.inputs import Reader
    from modeling.networks.network import Network
    from modeling.networks.weights import Weights
    from modeling.training.loop import Training


class Neural(Learner):
    settings: NeuralSettings
    presets: ClassVar[Mapping[str, Mapping[str, Any]]]
    needs_led: ClassVar[bool] = True

    def __init__(self, settings: Any = None) -> None:
        super().__init__(settings)
        self.networks: dict[str, Network] = {}
        self._budget: Budget | None = None

    @property
    @abstractmethod
    def models(self) -> Mapping[str, tuple[Addition, ...]]:
        """Name its models, each with what is added to the pretrained weights."""

    @abstractmethod
    def teach(self, course: Course, training: "Training", watcher: Watcher) -> None:
        """Run a plan for each model that is not finished."""

    def tune(self, course: Course, watcher: Watcher, findings: Findings) -> None:
        """Choose the settings that need the trained models."""

    @abstractmethod
    def write(self, inputs: Sequence[Input]) -> list[Explained]: ...

    def train(self, course: Course, folder: Path, watcher: Watcher) -> Findings:
        from modeling.training.loop import Training
        from modeling.training.processes import team

        team()
        preset = dict(self.presets[self.settings.preset])
        if self.settings.preset == "laptop":
            preset |= self._lengths_like(course.train)
        own = self.settings = self.settings.with_preset(preset)
        training = Training(
            folder, watcher, self.hardware, seed=own.seed, save_seconds=own.save_seconds
        )
        self.teach(course, training, watcher)
        team().wait_for_everyone()
        self.load(folder)
        self.tune(course, watcher, training.findings)
        training.tick()
        return training.findings

    def load(self, folder: Path) -> None:
        from modeling.networks.weights import Weights

        self.serve({name: Weights.trained(folder / name, own) for name, own in self.models.items()})

    def serve(self, models: Mapping[str, "Weights"]) -> None:
        """Summarize with these weights."""
        import torch

        from modeling.networks.network import Network

        hardware = self.hardware
        with torch.no_grad():
            self.networks = {
                name: Network(weights.to(hardware.device), hardware)
                for name, weights in models.items()
            }

    def summarize(self, inputs: Iterable[Input]) -> Iterator[Explained]:
        if not self.networks:
            raise InputError(
                f"{self.name} must be trained first. Run `sumbench train`, "
                "and give its folder as --checkpoint."
            )
        self.settings = self.settings.with_preset(self.presets[self.settings.preset])
        waiting = iter(inputs)
        while chunk := list(islice(waiting, self.hardware.read_ahead)):
            yield from self.write(chunk)

    @property
    def hardware(self) -> "Hardware":
        from modeling.networks.hardware import detect

        return detect(self.settings.precision)

    @property
    def budget(self) -> "Budget":
        from modeling.networks.hardware import Budget

        self._budget = self._budget or Budget(self.hardware.search_tokens)
        return self._budget

    def pretrained(self, name: str) -> tuple["Weights", "Reader"]:
        import torch

        from modeling.networks.weights import Weights

        torch.manual_seed(self.settings.seed)
        weights = Weights.pretrained(self.settings.model, self.models[name], led=self.needs_led)
        return weights, self.reader(weights)

    def reader(self, model: "Weights | Network") -> "Reader":
        from modeling.networks.inputs import Reader

        own = self.settings
        return Reader(
            model.tokenizer, model.config, own.max_input_tokens, own.passage_start or "<s>"
        )

    def _lengths_like(self, lessons: Sequence[Lesson]) -> dict[str, int]:
        """A model that has seen few references cannot be trusted to know when to stop."""
        _, reader = self.pretrained(next(iter(self.models)))
        references: dict[str, list[str]] = defaultdict(list)
        found = {}
        for lesson in lessons:
            for part in parts_of(lesson.input):
                name = "common_min_tokens" if part.kind == "common" else "min_tokens"
                references[name] += lesson.references.get(part.key, ())
        for name, texts in references.items():
            if texts:
                found[name] = min(median_low(len(reader.target(text)) for text in texts), 1023)
        if "min_tokens" in found:
            found["max_tokens"] = min(max(found.values()) * 3 // 2 + 16, 1024)
        return found

    def search(self, network: "Network", kind: str) -> "Search":
        from modeling.decoding.beams import Search

        own: Any = self.settings
        reader = self.reader(network)
        shortest = own.common_min_tokens if kind == "common" else own.min_tokens
        return Search(
            start=network.start_token,
            end=reader.end,
            first=next(iter(reader.opening), None),
            beams=own.beams,
            min_tokens=shortest,
            max_tokens=min(own.max_tokens, reader.longest_summary),
            length_penalty=own.length_penalty,
            no_repeat=own.no_repeat,
        )


def with_references(lessons: Sequence[Lesson]) -> list[tuple[Lesson, Part]]:
    every = ((lesson, part) for lesson in lessons for part in parts_of(lesson.input))
    return [(lesson, part) for lesson, part in every if lesson.references.get(part.key)]


def mean_rouge1(summaries: Iterable[str], references: Iterable[Texts]) -> float:
    """Over those that have references, of which there must be one."""
    from modeling.metrics.rouge import score

    pairs = zip(summaries, references, strict=True)
    return fmean(score(text, own).rouge1 for text, own in pairs if own)
