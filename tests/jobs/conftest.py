import pytest

from jobs import queue
from tests.jobs.sample import background  # noqa: F401 (registers the sample jobs)


@pytest.fixture
def start(db):
    def enqueue(name, **arguments):
        return queue.enqueue(f"sample.{name}", title=name, scope="test", arguments=arguments)

    return enqueue


@pytest.fixture
def sent(monkeypatch):
    """The ids of the jobs announced from now on. Their messages are lost."""
    ids = []
    monkeypatch.setattr(queue, "send", lambda job: ids.append(job.pk))
    return ids
