"""A worker's hold on the process that runs its jobs. The other end is `jobs.__main__`."""

import time
from contextlib import suppress
from multiprocessing import Pipe

from jobs import processes
from jobs.models import Job

GRACE_SECONDS = 3
SECONDS_BETWEEN_LOOKS = 0.1


class Child:
    """It is sent a job, and then either ends or answers that it would take another."""

    def __init__(self) -> None:
        self.line, far_end = Pipe()
        with far_end:
            number = far_end.fileno()
            self.process = processes.spawn(
                "jobs", str(number), grace=GRACE_SECONDS, descriptors=[number]
            )
        self._has_answered = False

    @property
    def is_idle(self) -> bool:
        return self._has_answered and self.process.poll() is None

    def begin(self, job: Job) -> None:
        self._has_answered = False
        with suppress(ConnectionError):  # It has just died, which `is_at_work` will show.
            self.line.send((job.pk, job.attempt))

    def is_at_work(self) -> bool:
        """Wait a moment for it to answer or to end, and say whether it did neither."""
        try:
            self._has_answered = self.line.poll(SECONDS_BETWEEN_LOOKS) and self.line.recv()
        except (EOFError, ConnectionError):  # It is on its way out.
            time.sleep(SECONDS_BETWEEN_LOOKS)
        return not self._has_answered and self.process.poll() is None

    def stop(self) -> None:
        processes.stop([self.process], grace=GRACE_SECONDS)
