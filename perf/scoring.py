"""Writing the scores that many runs would leave, in seconds. Needs Django set up."""

import random
from dataclasses import asdict
from functools import partial

import numpy as np
from django.utils import timezone

from annotation import projects
from annotation.accounts import links
from benchmark import snapshots, versions
from benchmark.models import Output, Run, Score, Version
from benchmark.scores import score_run, scoring, updating
from modeling.examples import PAIR_PARTS, Example, Source
from perf.client import seconds

CATEGORIES = 17
WORDS = {"a": 100, "b": 100, "common": 20}


def fill(systems: int, size: int, *, add_run: bool = False) -> float:
    """Make the project `of-SYSTEMS`, with random scores and its leaderboard.

    With `add_run`, the last system has outputs and is really scored. Return the seconds for that.
    """
    slug, rng = f"of-{systems}", random.Random(0)
    project = projects.create(name=slug, slug=slug, workflow="comparative", lead=links.owner())
    version = versions.without_sources(project, [_pair(n, rng) for n in range(size)])
    _invent_scores(version, [None, *(_run(version, n) for n in range(1, systems + 1 - add_run))])
    if not add_run:
        return seconds(partial(updating.update, version))
    run = _run(version, systems)
    outputs = [Output(run=run, entry=e, summaries=_summaries(rng)) for e in version.entries.all()]
    Output.objects.bulk_create(outputs, batch_size=1000)
    return seconds(partial(score_run, run))


def _summaries(rng: random.Random) -> dict[str, str]:
    return {p: " ".join(f"w{n}" for n in rng.choices(range(500), k=WORDS[p])) for p in PAIR_PARTS}


def _pair(number: int, rng: random.Random) -> Example:
    sources = tuple(Source(f"{s}{number}", "", f"City {number % CATEGORIES}", ()) for s in "ab")
    return Example(sources, {part: (text,) for part, text in _summaries(rng).items()}, "test")


def _run(version: Version, number: int) -> Run:
    given = {"system": Run.UPLOADED, "settings": {}, "finished_at": timezone.now()}
    return version.runs.create(number=number, name=f"System {number}", **given)


def _invent_scores(version: Version, runs: list[Run | None]) -> None:
    rng, size, example = np.random.default_rng(0), version.size, next(snapshots.examples(version))
    place = {"version": version, "split": "test", "start": 0, "covered": size}
    for metric in scoring.applicable(version):
        if scoring.is_on_request(metric):
            continue
        signed = {"metric": metric.name, "signature": scoring.signature(metric, version)}
        for column in metric.score([example], [[{}]])[0]:
            values = (rng.normal(rng.uniform(25, 35), 10, size).tobytes() for _ in runs)
            Score.objects.bulk_create(
                Score(run=run, packed=packed, **asdict(column), **signed, **place)
                for run, packed in zip(runs, values, strict=True)
            )
