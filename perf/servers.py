"""Starting a server on loopback, and reading its memory."""

import socket
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil
import requests

from perf.client import Client

HOST = "127.0.0.1"
START_LIMIT_SECONDS = 300


@dataclass
class Server:
    process: subprocess.Popen[bytes]
    log: Path
    started_at: float

    def wait_until(self, is_ready: Callable[[], object]) -> float:
        """Return the seconds from the server's start until it was ready."""
        while not is_ready():
            is_late = time.perf_counter() - self.started_at > START_LIMIT_SECONDS
            if is_late or self.process.poll() is not None:
                raise RuntimeError(f"The server did not start:\n{self.log.read_text()[-3000:]}")
            time.sleep(0.02)
        return time.perf_counter() - self.started_at

    def memory_mib(self, *, with_children: bool) -> float:
        root = psutil.Process(self.process.pid)
        tree = [root, *root.children(recursive=True)] if with_children else [root]
        return sum(process.memory_info().rss for process in tree) / 2**20


@contextmanager
def started(command: Sequence[str | Path], *, log: Path, **options: Any) -> Iterator[Server]:
    started_at = time.perf_counter()
    with log.open("ab") as output:
        streams: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        process = subprocess.Popen(command, **streams | options)
    try:
        yield Server(process, log, started_at)
    finally:
        process.terminate()
        try:
            process.wait(30)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()


def free_port() -> int:
    with socket.create_server((HOST, 0)) as probe:
        return probe.getsockname()[1]


def answers(url: str) -> bool:
    try:
        return Client(url).call("GET", url).ok
    except requests.RequestException:
        return False
