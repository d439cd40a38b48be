"""The child processes of `sumbench serve`."""

import logging
import time
from typing import NoReturn

from jobs import processes
from jobs.models import Queue
from modeling.errors import InputError

GRACE_SECONDS = 10
# Keeps a worker that cannot start from being started in a tight loop.
SECONDS_BETWEEN_CHECKS = 2

logger = logging.getLogger(__name__)


def run_command(name: str, *options: str) -> None:
    """Run a command apart, so that the web process is not left holding what it imports."""
    child = processes.spawn("sumbench", name, *options, grace=GRACE_SECONDS)
    try:
        if child.wait():
            raise InputError(f"`sumbench {name}` failed. See above.")
    finally:
        processes.stop([child], grace=GRACE_SECONDS)


def keep_workers_running(queues: list[Queue]) -> NoReturn:
    workers = {queue: _start_worker(queue) for queue in queues}
    try:
        while True:
            time.sleep(SECONDS_BETWEEN_CHECKS)
            for queue, worker in workers.items():
                if worker.poll() is not None:
                    logger.warning("The %s worker ended. Starting another.", queue)
                    workers[queue] = _start_worker(queue)
    finally:
        processes.stop(list(workers.values()), grace=GRACE_SECONDS)


def _start_worker(queue: Queue) -> processes.Process:
    return processes.spawn("sumbench", "worker", "--queue", queue, "--quiet", grace=GRACE_SECONDS)
