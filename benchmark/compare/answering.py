"""Answering a question in a worker's process, which keeps the last model that it loaded."""

import gc
import time
from dataclasses import dataclass
from typing import Any

from annotation.models import Project
from benchmark import checkpoints as stored
from benchmark.compare import sources, writers
from benchmark.compare.questions import Question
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


_loaded: dict[tuple[str, int], Loaded] = {}  # by its writer's key and edition; never more than one


def answer(question: Question, progress: Progress = silent) -> dict[str, Any]:
    writer = writers.of(Project.objects.get(pk=question.project_id)).get(question.writer)
    if writer is None:
        raise InputError("This checkpoint has been pruned or removed. Choose another.")
    example, began = sources.load(question.selections), time.perf_counter()
    identity = (writer.key, writer.edition)
    was_loaded = identity in _loaded
    if not was_loaded:
        progress(0, None, "Loading the model")
        _loaded.clear()
        gc.collect()  # Two models may not fit, and a network's parts refer to each other.
        _loaded[identity] = _load(writer)
    loaded, ready = _loaded[identity], time.perf_counter()
    summarizer = loaded.summarizer
    summarizer.settings = summarizer.settings.model_copy(update=question.settings)
    [(_, summaries)] = running.summarize(summarizer, [example], 1, progress)
    return {
        "writer": str(writer),
        "system": writer.system.name,
        "summaries": {part: storable(text) for part, text in summaries.items()},
        "notes": running.notes(summarizer, example, summaries),
        "trained_on": [s.id for s in example.sources if loaded.seen.known([Example((s,), {})])],
        "loading_seconds": 0 if was_loaded else ready - began,
        "seconds": time.perf_counter() - ready,
    }


def _load(writer: writers.Writer) -> Loaded:
    if writer.checkpoint is None:
        summarizer = writer.system()
        running.fit(summarizer, [])
        return Loaded(summarizer, Seen())
    with stored.opened(writer.checkpoint) as folder:
        learner, record = checkpoints.load(folder)
    learnt = record.trained_on
    return Loaded(learner, Seen([*learnt.train, *learnt.corpus], learnt.fingerprints))
