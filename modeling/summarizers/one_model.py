"""Systems in which one encoder-decoder model reads the passages and writes the summary."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from random import Random
from typing import TYPE_CHECKING, Any, Literal

from modeling.errors import InputError
from modeling.networks.additions import Addition
from modeling.parts import Part, parts_of
from modeling.summarizers.base import QA, Explained, Input, Lesson
from modeling.summarizers.learner import Course
from modeling.summarizers.neural import Neural, mean_rouge1, with_references
from modeling.summarizers.neural_settings import NeuralSettings, decoding
from modeling.summarizers.settings import setting
from modeling.training.watching import Watcher

if TYPE_CHECKING:
    from modeling.networks.inputs import Encoded, Reader
    from modeling.networks.network import Network
    from modeling.training.loop import Training
    from modeling.training.losses import Objective, Sample

MODEL = "summary"

_SHARED: dict[str, Any] = {
    "label_smoothing": 0.1,
    "min_tokens": 100,
    "common_min_tokens": 20,
    "max_tokens": 256,
    "length_penalty": 2.0,
}


class OneModelSettings(NeuralSettings):
    epochs: int | None = setting(
        None,
        "Epochs",
        "Passes over the train split. The best on dev is kept.",
        within=(1, 1000),
        trains=True,
    )
    order: Literal["shuffled", "file"] = decoding(
        "shuffled",
        "Order of QA pairs",
        "In published files, the order gives the seed pairs away.",
        kind="summary",
    )


class OneModel(Neural):
    settings: OneModelSettings
    presets = {
        "laptop": _SHARED
        | {"epochs": 4, "batch_size": 2, "learning_rate": 7e-5, "passage_start": "<unk>"},
        "paper": _SHARED
        | {"epochs": 10, "batch_size": 8, "learning_rate": 5e-5, "passage_start": "<s>"},
    }

    @property
    def additions(self) -> tuple[Addition, ...]:
        return ()

    @property
    def models(self) -> Mapping[str, tuple[Addition, ...]]:
        return {MODEL: self.additions}

    @property
    def keeps_order(self) -> bool:
        return self.settings.order == "file"

    def prompt(self, part: Part) -> str:
        return ""

    def objective(self, lessons: Sequence[Lesson]) -> "Objective":
        from modeling.training.losses import Objective

        return Objective(self.settings.label_smoothing or 0)

    def teach(self, course: Course, training: "Training", watcher: Watcher) -> None:
        from modeling.training.loop import Plan
        from modeling.training.stages import Stage, steps_an_epoch

        if training.is_finished(MODEL):
            return
        tasks, own = with_references(course.train), self.settings
        if not tasks:
            raise InputError("There is nothing to learn from: no train example has a reference.")
        assert own.epochs and own.batch_size and own.learning_rate
        objective, epoch = self.objective(course.train), steps_an_epoch(len(tasks), own.batch_size)
        weights, reader = self.pretrained(MODEL)
        stage = Stage(
            "Fine-tuning",
            size=len(tasks),
            sample=lambda number, random: self._sample(reader, *tasks[number], random),
            steps=own.epochs * epoch,
            batch_size=own.batch_size,
            learning_rate=own.learning_rate,
            check_every=epoch,
        )
        dev = with_references(course.dev)
        dev_score = partial(self._dev_score, dev) if dev else None
        training.run(Plan(MODEL, weights, [stage], objective, dev_score))

    def write(self, inputs: Sequence[Input]) -> list[Explained]:
        return self._write(self.networks[MODEL], inputs)

    def _write(self, network: "Network", inputs: Sequence[Input]) -> list[Explained]:
        from modeling.decoding.writing import write

        reader, results = self.reader(network), [Explained() for _ in inputs]
        tasks = [(n, part) for n, entities in enumerate(inputs) for part in parts_of(entities)]
        for kind in sorted({part.kind for _, part in tasks}):
            own = [(n, part) for n, part in tasks if part.kind == kind]
            encoded = [self._input(reader, inputs[n], part) for n, part in own]
            written = write(network, encoded, self.search(network, kind), self.budget)
            for (n, part), read, summary in zip(own, encoded, written, strict=True):
                results[n][part.key] = reader.text(summary.tokens)
                results[n].tokens_cut = max(results[n].tokens_cut, read.tokens_cut)
                results[n].seed_chances = summary.seed_chances
        return results

    def _dev_score(self, dev: Sequence[tuple[Lesson, Part]], network: "Network") -> float:
        inputs = list(dict.fromkeys(lesson.input for lesson, _ in dev))
        written = dict(zip(inputs, self._write(network, inputs), strict=True))
        return mean_rouge1(
            (written[lesson.input][part.key] for lesson, part in dev),
            (lesson.references[part.key] for lesson, part in dev),
        )

    def _input(self, reader: "Reader", entities: Input, part: Part) -> "Encoded":
        texts = [[_as_text(passage) for passage in own] for own in part.pick(entities)]
        # Sorted, so that a common summary does not depend on which entity is named first.
        return reader.input(sorted(texts), self.prompt(part))

    def _sample(self, reader: "Reader", lesson: Lesson, part: Part, random: Random) -> "Sample":
        from modeling.training.losses import Sample

        lesson = _reshuffled(lesson, random) if lesson.seeds and not self.keeps_order else lesson
        encoded = self._input(reader, lesson.input, part)
        targets = [reader.target(text) for text in lesson.references[part.key]]
        return Sample(encoded, targets, lesson.seeds[: len(encoded.starts)])


def _as_text(passage: str | QA) -> str:
    return f"Q: {passage.question} A: {passage.answer}" if isinstance(passage, QA) else passage


def _reshuffled(product: Lesson, random: Random) -> Lesson:
    """Draw a new order for each epoch, in which a question's answers stay together."""
    from modeling.qa.seeds import question_key

    pairs = [pair for pair in product.input[0] if isinstance(pair, QA)]
    keys = [question_key(pair.question) for pair in pairs]
    lots = {key: random.random() for key in dict.fromkeys(keys)}
    order = sorted(range(len(pairs)), key=lambda n: (lots[keys[n]], random.random()))
    seeds = tuple(product.seeds[n] for n in order)
    return replace(product, input=(tuple(pairs[n] for n in order),), seeds=seeds)
