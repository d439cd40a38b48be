"""Telling the workers to look at a job: `python -m jobs.messages JOB QUEUE`."""

import logging
import sys
import threading

import django
from django.conf import settings
from django.utils.module_loading import import_string

from jobs import processes

TASK = "jobs.run"

logger = logging.getLogger(__name__)


def announce(job_id: int, queue: str) -> None:
    """Send a job's message, from a passing child process unless Celery is loaded here already.

    Celery and its transport would add a quarter to a web process's memory for good, and a page
    should not wait for a slow broker.
    """
    if "celery" in sys.modules:
        publish(job_id, queue)
    else:
        child = processes.spawn(__name__, str(job_id), queue, grace=0)
        threading.Thread(target=child.communicate, daemon=True).start()


def publish(job_id: int, queue: str) -> None:
    try:
        import_string(settings.JOBS_CELERY_APP).send_task(TASK, [job_id], queue=queue)
    except Exception as error:  # Each transport has its own. Workers send waiting jobs again.
        logger.warning("Job %s waits until the broker can be reached: %s", job_id, error)


if __name__ == "__main__":
    django.setup()
    publish(int(sys.argv[1]), sys.argv[2])
