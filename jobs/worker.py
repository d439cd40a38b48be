"""A Celery worker that spawns a fresh process for each job and keeps watch over it.

Nothing is forked, so CUDA works. A job gives all its memory back when it ends, a crash takes only
that job down, and one that never reports progress can still be cancelled. The process of a kind
that stays warm is kept for more of that kind, until it idles or a job of another kind is next.
"""

import logging
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from celery import Celery
from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection
from django.utils import timezone

from jobs import recovery, running
from jobs.child import SECONDS_BETWEEN_LOOKS, Child
from jobs.messages import TASK
from jobs.models import HEARTBEAT, SILENCE, Job, Queue, Worker

PLACES = {Queue.CPU: 4, Queue.GPU: 1}

logger = logging.getLogger(__name__)


@dataclass
class Attempt:
    job: Job
    child: Child
    was_unwanted: bool = False


class Runner:
    def __init__(self, queue: Queue) -> None:
        self.queue = queue
        self.places = PLACES[queue]
        self.name = f"{queue}-{os.getpid()}@{socket.gethostname()}"
        self.attempts: dict[int, Attempt] = {}
        self.stopping = threading.Event()

    def run(self, job_id: int) -> None:
        """The Celery task."""
        try:
            job = None if self.stopping.is_set() else running.claim(job_id)
            while job:
                job = self._run_in_one_process(job)
        finally:
            connection.close()

    def _run_in_one_process(self, first: Job) -> Job | None:
        """Run a job, and more of its kind while the process stays. Return one of another kind."""
        child = Child()
        with child.line, ExitStack() as leaving:
            leaving.callback(child.stop)
            self._supervise(first, child)
            if not child.is_idle:
                return None
            leaving.enter_context(self._watching_for(first.kind))
            while (job := self._next_job(child)) and job.kind == first.kind:
                self._supervise(job, child)
            return job

    def _supervise(self, job: Job, child: Child) -> None:
        child.begin(job)
        self.attempts[child.process.pid] = Attempt(job, child)
        while child.is_at_work() and not self.stopping.is_set():
            pass
        del self.attempts[child.process.pid]
        if child.is_idle:
            return
        child.stop()
        if self.stopping.is_set():
            recovery.release(job, reason="Its worker was shut down.", is_crash=False)
        else:
            reason = f"Its process ended unexpectedly (exit code {child.process.returncode})."
            recovery.release(job, reason=reason, is_crash=True)

    def _next_job(self, child: Child) -> Job | None:
        """Celery hands over nothing while its task lasts, so look at the rows themselves."""
        deadline = time.monotonic() + settings.JOBS_WARM_SECONDS
        while child.is_idle and not self.stopping.is_set():
            if (job := running.claim_oldest(self.queue)) or time.monotonic() > deadline:
                return job
            self.stopping.wait(SECONDS_BETWEEN_LOOKS)
        return None

    @contextmanager
    def _watching_for(self, kind: str) -> Iterator[None]:
        """Meanwhile no message is sent for jobs of this kind, so send those left at the end."""
        own_row = Worker.objects.filter(name=self.name)
        own_row.update(warm_kind=kind)
        try:
            yield
        finally:
            own_row.update(warm_kind="")
            recovery.resend_kind(kind)

    def keep_watch(self) -> None:
        last_beat = float("-inf")
        while not self.stopping.is_set():
            try:
                self._beat()
                # After a long write lock or a laptop's sleep everyone looks dead, so only a
                # worker whose own beats are steady judges the others.
                if time.time() - last_beat < SILENCE.total_seconds() / 2:
                    recovery.release_silent()
                last_beat = time.time()
                recovery.resend_waiting(self.queue, places=max(0, self.places - len(self.attempts)))
            except DatabaseError as error:
                logger.warning("The %s worker cannot reach the database: %s", self.queue, error)
                connection.close()
            self.stopping.wait(HEARTBEAT.total_seconds())

    def _beat(self) -> None:
        Worker.objects.update_or_create(
            name=self.name, defaults={"queue": self.queue, "seen_at": timezone.now()}
        )
        for attempt in list(self.attempts.values()):
            row = attempt.job.this_attempt()
            row.update(heartbeat_at=timezone.now())
            if attempt.was_unwanted:  # It has had a beat's time to stop by itself.
                attempt.child.stop()
            attempt.was_unwanted = not row.filter(is_cancelling=False).exists()

    def shut_down(self, *_: object) -> None:
        # A repeated signal must not interrupt the handing back of jobs.
        if not self.stopping.is_set():
            self.stopping.set()
            sys.exit()


def work(app: Celery, queue: Queue) -> None:
    """Run a queue's jobs until Ctrl-C or SIGTERM, which puts the running ones back in the queue."""
    runner = Runner(queue)
    app.task(name=TASK)(runner.run)
    controller = app.WorkController(
        hostname=runner.name,
        queues=[queue.value],
        pool_cls="threads",
        concurrency=runner.places,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    Worker.objects.filter(seen_at__lt=timezone.now() - SILENCE).delete()
    watch = threading.Thread(target=runner.keep_watch, daemon=True)
    watch.start()
    try:
        signal.signal(signal.SIGINT, runner.shut_down)
        signal.signal(signal.SIGTERM, runner.shut_down)
        controller.start()
    finally:
        runner.stopping.set()
        watch.join()
        Worker.objects.filter(name=runner.name).delete()
