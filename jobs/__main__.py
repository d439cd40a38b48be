"""The process that a worker spawns for claimed jobs: `python -m jobs DESCRIPTOR`."""

import sys
from contextlib import suppress
from multiprocessing.connection import Connection

import django
from django.db import connections

from jobs import processes


def main(line: Connection) -> None:
    processes.unwind_when_told()
    django.setup()
    with suppress(EOFError, ConnectionError):  # The worker is gone.
        while _run(*line.recv()):
            connections.close_all()  # A server may drop one that idles for minutes.
            line.send(True)


def _run(job_id: int, attempt: int) -> bool:
    """Return whether to stay for another job."""
    from jobs import registry, running
    from jobs.models import Job, State

    job = Job.objects.filter(pk=job_id, attempt=attempt, state=State.RUNNING).first()
    return job is not None and running.execute(job) and registry.find(job.kind).stays_warm


if __name__ == "__main__":
    main(Connection(int(sys.argv[1])))
