"""Answering a question in a worker's process, which keeps the last model that it loaded."""

import gc
import time
from dataclasses import dataclass
from typing import Any

from annotation.models import Project
from benchmark import checkpoints as stored
from benchmark.compare import sources, writers
from benchmark.compare.questions import Question
from benchmark.models import Checkpoint
from jobs.models import storable
from modeling.errors import InputError
from modeling.examples import Example
from modeling.progress import Progress, silent
from modeling.summarizers import checkpoints, running
from modeling.summarizers.base import Summarizer
from modeling.training.seen import Seen


@dataclass(frozen=True)
class Loaded:
    summarizer: Summarizer
    seen: Seen


_loaded: dict[tuple[int, int], Loaded] = {}  # by checkpoint and attempt; never more than one


def answer(question: Question, progress: Progress = silent) -> dict[str, Any]:
    writer = writers.of(Project.objects.get(pk=question.project_id)).get(question.writer)
    if writer is None:
        raise InputError("This checkpoint has been pruned or removed. Choose another.")
    example, began = sources.load(question.selections), time.perf_counter()
    loaded = _trained(writer.checkpoint, progress) if writer.checkpoint else _untrained(writer)
    summarizer, ready = loaded.summarizer, time.perf_counter()
    summarizer.settings = summarizer.settings.model_copy(update=question.settings)
    [(_, summaries)] = running.summarize(summarizer, [example], 1, progress)
    return {
        "writer": str(writer),
        "system": writer.system.name,
        "summaries": {part: storable(text) for part, text in summaries.items()},
        "notes": running.notes(summarizer, example, summaries),
        "trained_on": [s.id for s in example.sources if loaded.seen.known([Example((s,), {})])],
        "loading_seconds": ready - began,
        "seconds": time.perf_counter() - ready,
    }


def _trained(checkpoint: Checkpoint, progress: Progress) -> Loaded:
    identity = (checkpoint.pk, checkpoint.attempt)
    if identity not in _loaded:
        progress(0, None, "Loading the model")
        _loaded.clear()
        gc.collect()  # Two models may not fit, and a network's parts refer to each other.
        with stored.opened(checkpoint) as folder:
            learner, record = checkpoints.load(folder)
        _loaded[identity] = Loaded(learner, checkpoints.seen(record.trained_on))
    return _loaded[identity]


def _untrained(writer: writers.Writer) -> Loaded:
    """A look at a baseline leaves the checkpoint loaded."""
    summarizer = writer.system()
    running.fit(summarizer, [])
    return Loaded(summarizer, Seen())
