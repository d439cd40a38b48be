"""A Celery worker that spawns a fresh process for each job and keeps watch over it.

Nothing is forked, so CUDA works. A job gives all its memory back when it ends, a crash takes only
that job down, and one that never reports progress can still be cancelled.
"""

import logging
import os
import signal
import socket
import sys
import threading
import time
from dataclasses import dataclass

from celery import Celery
from django.db import Error as DatabaseError
from django.db import connection
from django.utils import timezone

from jobs import processes, recovery, running
from jobs.messages import TASK
from jobs.models import HEARTBEAT, SILENCE, Job, Queue, Worker

PLACES = {Queue.CPU: 4, Queue.GPU: 1}
GRACE_SECONDS = 3

logger = logging.getLogger(__name__)


@dataclass
class Attempt:
    job: Job
    process: processes.Process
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
            if not self.stopping.is_set() and (job := running.claim(job_id)):
                self._supervise(job)
        finally:
            connection.close()

    def _supervise(self, job: Job) -> None:
        process = processes.spawn("jobs", str(job.pk), str(job.attempt), grace=GRACE_SECONDS)
        self.attempts[process.pid] = Attempt(job, process)
        while process.poll() is None and not self.stopping.wait(0.1):
            pass
        processes.stop([process], grace=GRACE_SECONDS)
        del self.attempts[process.pid]
        if self.stopping.is_set():
            recovery.release(job, reason="Its worker was shut down.", is_crash=False)
        else:
            reason = f"Its process ended unexpectedly (exit code {process.returncode})."
            recovery.release(job, reason=reason, is_crash=True)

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
                processes.stop([attempt.process], grace=GRACE_SECONDS)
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
