"""Real Celery workers in other processes, on the tests' database."""

from datetime import timedelta

import pytest
from celery import Celery
from django.utils import timezone

from jobs import queue
from jobs.models import Job, Worker
from sumbench import celery
from tests import services
from tests.fixtures.jobs import reaches
from tests.waiting import eventually, has_ended

pytestmark = [pytest.mark.concurrency, pytest.mark.django_db(transaction=True)]


@pytest.fixture
def gate(tmp_path):
    return tmp_path / "gate"


def process_of(job):
    return int(eventually(Job.objects.filter(pk=job.pk).exclude(note="").first).note)


def test_long_jobs_hold_up_only_the_gpu_queue(start, start_worker, gate):
    first, second = (start("wait_on_gpu", gate=str(gate)) for _ in range(2))
    slow = start("wait", gate=str(gate))
    start_worker("cpu")
    start_worker("gpu")
    reaches(first, "running")
    reaches(slow, "running")

    assert reaches(start("add"), "succeeded").result == {"sum": 3}
    assert Job.objects.get(pk=second.pk).state == "queued"
    gate.touch()
    reaches(second, "succeeded")


def test_a_job_outlives_the_sigkill_of_its_worker(start, start_worker, gate):
    worker, job = start_worker(), start("wait", gate=str(gate))
    pid = process_of(job)
    worker.kill()
    eventually(lambda: has_ended(pid))

    gate.touch()
    Job.objects.update(heartbeat_at=timezone.now() - timedelta(minutes=1))  # Saves waiting.
    start_worker()
    job = reaches(job, "succeeded")
    assert (job.attempt, job.crashes) == (2, 1)


def test_a_worker_that_is_stopped_hands_its_job_back(start, start_worker, gate):
    worker, job = start_worker(), start("wait", gate=str(gate), reports=False)
    pid = process_of(job)
    eventually(lambda: Worker.is_present("cpu"))
    worker.terminate()
    assert worker.wait() == 0

    job.refresh_from_db()
    assert (job.state, job.crashes, job.lacks_worker) == ("queued", 0, True)
    assert has_ended(pid)


def test_a_job_that_kills_its_process_fails_and_the_worker_goes_on(start, start_worker):
    start_worker()
    assert "tried 3 times" in reaches(start("crash"), "failed").error
    reaches(start("add"), "succeeded")


def test_a_job_that_never_reports_has_a_heartbeat_and_can_be_cancelled(start, start_worker, gate):
    start_worker()
    job = start("wait", gate=str(gate), reports=False)
    pid = process_of(job)
    queue.cancel(job)
    job = reaches(job, "cancelled")
    assert has_ended(pid)
    assert job.heartbeat_at > job.started_at


def test_a_job_whose_message_was_lost_still_runs(start, start_worker, sent):
    job = start("add")
    Job.objects.update(sent_at=timezone.now() - timedelta(minutes=1))
    start_worker()
    assert reaches(job, "succeeded").attempt == 1


def test_redis_as_the_broker_and_a_message_that_comes_twice(start, start_worker, monkeypatch):
    with services.redis() as url, Celery(broker=url, fixups=[], set_as_current=False) as app:
        monkeypatch.setattr(celery, "app", app)
        job = start("add")
        queue.send(job)
        Job.objects.update(sent_at=timezone.now() + timedelta(hours=1))  # No help from the sweep.
        worker = start_worker(REDIS_URL=url)
        reaches(job, "succeeded")
        worker.terminate()
        assert worker.wait() == 0
    assert Job.objects.get().attempt == 1
