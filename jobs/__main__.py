"""The process that a worker spawns for one claimed job: `python -m jobs JOB ATTEMPT`."""

import sys

import django

from jobs import processes


def main(job_id: int, attempt: int) -> None:
    processes.unwind_when_told()
    django.setup()
    from jobs import running
    from jobs.models import Job, State

    if job := Job.objects.filter(pk=job_id, attempt=attempt, state=State.RUNNING).first():
        running.execute(job)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
