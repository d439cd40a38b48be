"""The practice round that each task type comes with. Its tasks are model-written."""

import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from annotation.comparative.sentences import AspectGroup, Shown
from annotation.models import Stage
from annotation.task_types import qa_rewriting, summary_writing
from annotation.task_types.base import Json
from modeling.errors import InputError
from modeling.keywords import content_words

HOTELS = ["Harbour Lodge", "Garden Court"]
FEWEST_WORDS = 30  # The model answers must fit, whatever the stage's own limit.


@dataclass(frozen=True)
class Exercise:
    title: str
    payload: Json
    key: Json
    explanation: str


# Makes an exercise of one of a file's tasks. That has the file's other values too, and a "number".
# It gives None where the task would have no key in this stage.
Builder = Callable[[Stage, Json], Exercise | None]
_builders: dict[str, tuple[Path, Builder]] = {}


def round_of(task_type: str, module_file: str = __file__) -> Callable[[Builder], Builder]:
    """Register the builder for rounds/<task type>.toml, which lies beside its module."""

    def register(builder: Builder) -> Builder:
        _builders[task_type] = Path(module_file).parent / "rounds" / f"{task_type}.toml", builder
        return builder

    return register


def exercises(stage: Stage) -> list[Exercise]:
    """Return a stage's round, or raise InputError if none fits it."""
    path, build = _builders[stage.task_type]
    shared = tomllib.loads(path.read_text("utf-8"))
    built = [build(stage, shared | task | {"number": n}) for n, task in enumerate(shared["tasks"])]
    if not any(built):
        raise InputError(
            "The built-in round cannot be marked on this study's own criteria. "
            "Make practice tasks from the study's finished tasks instead."
        )
    return [exercise for exercise in built if exercise]


def exercise(task: Json, payload: Json, key: Json) -> Exercise:
    return Exercise(f"Practice: {task['title']}", payload, key, task["explanation"])


def row_key(task: Json) -> Json:
    return {"labels": {str(n): label for n, (_, label) in enumerate(task["rows"], start=1)}}


def _rows(texts: list[str], prefix: str = "") -> list[Shown]:
    return [
        {"id": f"{prefix}{n}", "text": text, "source": "", "words": " ".join(content_words(text))}
        for n, text in enumerate(texts, start=1)
    ]


def _heading(task: Json) -> Json:
    return {"product": task["product"], "category": ""}


@round_of("sentence_labelling")
def _labelling(stage: Stage, task: Json) -> Exercise:
    payload = {
        "aspect": task["aspect"],
        "entity": HOTELS[0],
        "sentences": _rows([text for text, _ in task["rows"]]),
        "other_entity": HOTELS[1],
        "other_sentences": _rows(task["other"], "other-"),
    }
    return exercise(task, payload, row_key(task))


@round_of("summary_writing")
def _writing(stage: Stage, task: Json) -> Exercise:
    common = [_rows(texts, f"common-{side}-") for side, texts in enumerate(task["common"])]
    sides = (_rows(task["a"], "a") + common[0], _rows(task["b"], "b") + common[1])
    payload = summary_writing.screen(
        HOTELS,
        [AspectGroup(0, task["aspect"], sides)],
        {row["id"] for side in common for row in side},
        max(stage.options["max_words"], FEWEST_WORDS),
    )
    return exercise(task, payload, {"models": task["models"]})


@round_of("qa_rewriting")
def _rewriting(stage: Stage, task: Json) -> Exercise:
    payload = _heading(task) | qa_rewriting.screen(None, task["question"], task["answer"], [])
    return exercise(task, payload, {"models": {"text": task["models"]}})


@round_of("summary_polishing")
def _polishing(stage: Stage, task: Json) -> Exercise:
    pieces = [{"question": q, "answer": a, "text": text} for q, a, text in task["pieces"]]
    raw = " ".join(piece["text"] for piece in pieces)
    payload = _heading(task) | {"pieces": pieces, "raw_summary": raw}
    return exercise(task, payload, {"models": {"text": task["models"]}})


@round_of("question_matching")
def _matching(stage: Stage, task: Json) -> Exercise:
    payload: Json = _heading(task) | {
        "question": task["question"],
        "answer": task["answer"],
        "summaries": [task["summary"]],
        "candidates": [row | {"answers": []} for row in _rows([text for text, _ in task["rows"]])],
    }
    return exercise(task, payload, row_key(task))
