"""Processes that stay for more jobs. The runner works here, and its children are real."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.utils import timezone

from jobs import running, worker
from jobs.models import Job, Queue, Worker
from tests.fixtures.jobs import database_url, reaches
from tests.waiting import eventually, has_ended

pytestmark = [pytest.mark.concurrency, pytest.mark.django_db(transaction=True)]


@pytest.fixture
def deliver(monkeypatch, sent):
    """Return a function that gives a runner a job's message, and returns the task's future."""
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "tests.jobs.sample.settings")
    monkeypatch.setenv("DATABASE_URL", database_url())
    runner = worker.Runner(Queue.GPU)
    Worker.objects.create(name=runner.name, queue="gpu", seen_at=timezone.now() + timedelta(1))
    with ThreadPoolExecutor(1) as pool:
        yield lambda job: pool.submit(runner.run, job.pk)
        runner.stopping.set()


def pid_of(job):
    return reaches(job, "succeeded").result["pid"]


def warmed(deliver, job):
    task, pid = deliver(job), pid_of(job)
    eventually(Worker.objects.filter(warm_kind="sample.warm").exists)
    return task, pid


def test_a_warm_process_needs_no_message_and_ends_after_an_unexpected_error(start, deliver, sent):
    task, pid = warmed(deliver, start("warm"))
    sent.clear()
    assert pid_of(start("warm")) == pid
    assert sent == []

    reaches(start("warm", fails=True), "failed")
    task.result()
    assert has_ended(pid)
    assert sent == [start("warm").pk]


def test_a_job_that_comes_as_an_idle_process_goes_is_announced(
    start, deliver, sent, settings, monkeypatch
):
    settings.JOBS_WARM_SECONDS, late = 0, []

    def find_none_but_only_just(queue):
        late.append(start("warm").pk)
        assert late[0] not in sent

    monkeypatch.setattr(running, "claim_oldest", find_none_but_only_just)
    first = start("warm")
    deliver(first).result()
    assert has_ended(pid_of(first))
    assert sent == [first.pk, *late]


def test_a_warm_process_that_dies_is_not_waited_on(start, deliver):
    task, pid = warmed(deliver, start("warm"))
    os.kill(pid, signal.SIGKILL)
    task.result()
    assert Worker.objects.get().warm_kind == ""
    assert Job.objects.get().crashes == 0


def test_a_warm_worker_that_has_gone_silent_is_not_relied_on(start, sent):
    long_ago = timezone.now() - timedelta(minutes=1)
    Worker.objects.create(name="gone", queue="gpu", seen_at=long_ago, warm_kind="sample.warm")
    assert sent == [start("warm").pk]
