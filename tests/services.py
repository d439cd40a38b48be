"""Throwaway PostgreSQL and Redis servers.

`python -m tests.services [PYTEST ARGUMENTS]` runs tests on PostgreSQL.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from perf.servers import HOST, free_port, started


def postgres_programs():
    # Debian keeps the server's programs off PATH.
    debian = max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if (initdb := debian or shutil.which("initdb")) is None:
        pytest.skip("PostgreSQL is not installed")
    return Path(initdb).resolve().parent


@contextmanager
def postgres():
    """Yield the DATABASE_URL of a new cluster."""
    programs, port = postgres_programs(), str(free_port())
    with tempfile.TemporaryDirectory(prefix="sumbench-postgres-") as folder:
        options = {"cwd": folder}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            shutil.chown(folder, "nobody")
            options["user"] = "nobody"
        create = [
            programs / "initdb",
            "-D",
            "data",
            "-U",
            "test",
            "-A",
            "trust",
            "-E",
            "UTF8",
            "-N",
        ]
        subprocess.run(create, check=True, stdout=subprocess.DEVNULL, **options)
        serve = [programs / "postgres", "-D", "data", "-h", HOST, "-p", port, "-k", folder, "-F"]
        ping = [programs / "pg_isready", "-q", "-h", HOST, "-p", port]
        with started(serve, log=Path(folder, "log"), **options) as server:
            server.wait_until(lambda: subprocess.call(ping) == 0)
            yield f"postgres://test@{HOST}:{port}/postgres"


@contextmanager
def redis():
    """Yield the REDIS_URL of a new server."""
    if shutil.which("redis-server") is None:
        pytest.skip("Redis is not installed")
    port = str(free_port())
    serve = ["redis-server", "--bind", HOST, "--port", port, "--save", ""]
    with (
        tempfile.TemporaryDirectory(prefix="sumbench-redis-") as folder,
        started(serve, log=Path(folder, "log"), cwd=folder) as server,
    ):
        server.wait_until(lambda: "Ready to accept" in server.log.read_text())
        yield f"redis://{HOST}:{port}/0"


def pytest_on_postgres(*arguments):
    with postgres() as url:
        command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", *arguments]
        root = Path(__file__).resolve().parents[1]
        return subprocess.call(command, env=os.environ | {"DATABASE_URL": url}, cwd=root)


if __name__ == "__main__":
    sys.exit(pytest_on_postgres(*sys.argv[1:]))
