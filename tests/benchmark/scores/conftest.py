import pytest
from django.utils import timezone

from benchmark import runs, scores, snapshots, versions
from benchmark.models import Output, Run
from modeling.examples import Example, Source

WORDS = ["the", "warm", "pool", "on", "the", "roof", "is", "what", "most", "guests", "like", "best"]


def opening(words):
    return " ".join(WORDS[:words])


@pytest.fixture
def hotels(project):
    """Four pairs in dev and twelve in test, in two cities, with two references for each part."""

    def pair(n):
        sources = tuple(Source(f"{side}{n}", "", ["Oslo", "Rome"][n % 2], ()) for side in "ab")
        references = dict.fromkeys(["a", "b", "common"], (opening(12), opening(8 + n % 4)))
        return Example(sources, references, "dev" if n < 4 else "test")

    return versions.without_sources(project, [pair(n) for n in range(16)])


@pytest.fixture
def add_run():
    """Return a function that stores and scores a run whose summaries have `words(position)`."""

    def add(version, name, words, *, split="", skip=(), parts=("a", "b", "common")):
        given = {"system": Run.UPLOADED, "settings": {}, "finished_at": timezone.now()}
        run = version.runs.create(number=runs.next_number(version), name=name, **given)
        Output.objects.bulk_create(
            Output(run=run, entry=e, summaries=dict.fromkeys(parts, opening(words(e.position))))
            for e in snapshots.entries(version, split)
            if e.position not in skip
        )
        scores.score_run(run)
        return run

    return add


@pytest.fixture
def three(hotels, add_run):
    return [
        add_run(hotels, "Poor <i>", lambda n: 2 + n % 2),
        add_run(hotels, "Good", lambda n: 8 + n % 3),
        add_run(hotels, "Close", lambda n: 7 + (n + 1) % 5 - (n == 7)),
    ]
