from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection

from jobs import queue, registry, running
from jobs.running import Cancelled, JobContext
from modeling.errors import InputError

pytestmark = pytest.mark.concurrency


def log_of(job):
    return [line.text for line in job.lines.order_by("pk")]


def test_a_job_keeps_its_result_and_log(start, run_jobs):
    start("add", a=2, b=5)
    [job] = run_jobs()
    assert (job.state, job.result, job.is_active) == ("succeeded", {"sum": 7}, False)
    assert log_of(job) == ["Started.", "Adding.", "Succeeded."]


def test_an_input_error_is_shown_as_it_is(start, run_jobs):
    start("refuse", message="Row 3 has no text.")
    [job] = run_jobs()
    assert (job.state, job.error) == ("failed", "Row 3 has no text.")


def test_an_error_that_quotes_binary_data_is_still_stored(start):
    job = running.claim(start("add").pk)
    running.finish(job, running.State.FAILED, error="bad \0 and \udc80")
    job.refresh_from_db()
    assert job.error == r"bad \0 and \udc80"


@pytest.mark.parametrize("name, cause", [("divide", "ZeroDivision"), ("unstorable", "TypeError")])
def test_a_bug_fails_the_job_and_logs_its_traceback(start, run_jobs, name, cause):
    start(name)
    [job] = run_jobs()
    assert job.state == "failed"
    assert cause in job.error
    assert log_of(job)[1].startswith("Traceback")


def test_two_kinds_cannot_share_a_name():
    with pytest.raises(ValueError, match="Two jobs"):
        registry.job("sample.add")(lambda context: None)


@pytest.mark.django_db(transaction=True)
def test_of_many_workers_exactly_one_claims_a_job(start, sent):
    jobs, together = [start("add") for _ in range(10)], Barrier(8)

    def claim_all(_):
        try:
            together.wait()
            return [job.pk for job in jobs if running.claim(job.pk)]
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        claimed = [pk for own in pool.map(claim_all, range(8)) for pk in own]
    assert sorted(claimed) == [job.pk for job in jobs]


def test_a_burst_of_progress_is_one_write(start, django_assert_num_queries, monkeypatch):
    monkeypatch.setattr(running, "SECONDS_BETWEEN_REPORTS", 3600)
    job = running.claim(start("add").pk)
    context = JobContext(job)
    with django_assert_num_queries(1):
        for done in range(1, 1000):
            context.progress(done, 1000, "Reading")
    job.refresh_from_db()
    assert (job.done, job.total, job.note) == (1, 1000, "Reading")


def test_a_new_note_is_shown_at_once(start):
    job = running.claim(start("add").pk)
    context = JobContext(job)
    context.progress(9, 9, "Reading")
    context.progress(0, None, "Loading the model")
    job.refresh_from_db()
    assert job.note == "Loading the model"


def test_a_cancelled_job_that_was_queued_never_runs(start, run_jobs):
    job = start("add")
    queue.cancel(job)
    assert running.claim(job.pk) is None
    job.refresh_from_db()
    assert job.state == "cancelled"


def test_a_running_job_stops_at_its_next_report_and_can_be_retried(start, run_jobs, tmp_path):
    job = running.claim(start("wait", gate=str(tmp_path)).pk)
    queue.cancel(job)
    running.execute(job)
    job.refresh_from_db()
    assert job.state == "cancelled"

    queue.retry(job)
    assert [again.state for again in run_jobs()] == ["succeeded"]


def test_an_earlier_attempt_cannot_write_over_a_later_one(start):
    first = running.claim(start("add").pk)
    running.finish(first, running.State.FAILED, error="First")
    queue.retry(first)
    second = running.claim(first.pk)

    with pytest.raises(Cancelled):
        JobContext(first).progress(1, 2)
    running.execute(first)
    second.refresh_from_db()
    assert (second.state, second.result, second.error) == ("running", None, "")


@pytest.mark.parametrize("action", [queue.cancel, queue.retry])
def test_a_job_that_succeeded_stays_so(start, run_jobs, action):
    start("add")
    [job] = run_jobs()
    with pytest.raises(InputError):
        action(job)


def test_a_job_is_kept_when_the_broker_is_down(
    start, monkeypatch, django_capture_on_commit_callbacks, caplog
):
    def refuse(*arguments, **options):
        raise ConnectionError("refused")

    monkeypatch.setattr("sumbench.celery.app.send_task", refuse)
    with django_capture_on_commit_callbacks(execute=True):
        job = start("add")
    assert "refused" in caplog.text
    assert running.claim(job.pk)
