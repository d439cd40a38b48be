from datetime import timedelta

import pytest
from django.utils import timezone

from jobs import queue, recovery, running
from jobs.models import Job

pytestmark = pytest.mark.concurrency


def long_ago():
    return timezone.now() - timedelta(hours=1)


def abandon(job):
    running.claim(job.pk)
    Job.objects.filter(pk=job.pk).update(heartbeat_at=long_ago())


def test_only_silent_jobs_are_taken_back(start, sent):
    silent, alive = start("add"), running.claim(start("add").pk)
    abandon(silent)
    sent.clear()
    recovery.release_silent()
    assert dict(Job.objects.values_list("pk", "state")) == {
        silent.pk: "queued",
        alive.pk: "running",
    }
    assert sent == [silent.pk]


def test_a_job_that_keeps_killing_its_worker_fails(start):
    job, states = start("add"), []
    for _ in range(3):
        abandon(job)
        recovery.release_silent()
        job.refresh_from_db()
        states.append(job.state)
    assert states == ["queued", "queued", "failed"]
    assert "tried 3 times" in job.error


def test_orderly_shutdowns_never_use_up_the_tries(start):
    job = start("add")
    for _ in range(5):
        recovery.release(running.claim(job.pk), reason="Shut down.", is_crash=False)
    job.refresh_from_db()
    assert job.state == "queued"


def test_a_cancelled_job_does_not_come_back_with_its_worker(start):
    job = start("add")
    abandon(job)
    queue.cancel(job)
    recovery.release_silent()
    job.refresh_from_db()
    assert job.state == "cancelled"


def test_the_oldest_waiting_jobs_are_sent_again_one_for_each_free_place(start, sent):
    start("wait_on_gpu", gate="")
    jobs = [start("add") for _ in range(3)]
    sent.clear()
    recovery.resend_waiting("cpu", places=2)
    assert sent == []

    Job.objects.update(sent_at=long_ago())
    recovery.resend_waiting("cpu", places=2)
    assert sent == [jobs[0].pk, jobs[1].pk]
