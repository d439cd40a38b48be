"""A real `sumbench serve` on a data folder of its own, for timings and tests."""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from perf.client import Client
from perf.servers import Server, started

SUMBENCH = [sys.executable, "-m", "sumbench"]
ROOT = Path(__file__).resolve().parents[1]


def environment(data: Path) -> dict[str, str]:
    """Return this environment without the settings of any real site that is run from it."""
    settings = ("SUMBENCH_", "DATABASE_URL", "REDIS_URL", "DJANGO_")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(settings)}
    return kept | {"SUMBENCH_DATA": str(data)}


def command(data: Path, *arguments: str | Path) -> Any:
    """Run a `sumbench` command on a data folder and return its JSON."""
    line = [*SUMBENCH, *arguments, "--json"]
    return json.loads(subprocess.check_output(line, env=environment(data), cwd=ROOT))


def follow_link(client: Client, link: str) -> str:
    """Sign a client in, set its CSRF header, and return the page that it lands on."""
    page = client.call("GET", link).text
    client.session.headers["X-CSRFToken"] = re.findall(r'"X-CSRFToken": "(\w+)"', page)[0]
    return page


@dataclass
class Site:
    url: str
    link: str
    data: Path
    server: Server
    start_seconds: float

    def command(self, *arguments: str | Path) -> Any:
        return command(self.data, *arguments)

    def sign_in(self, username: str | None = None) -> Client:
        """Return a client for the owner or another account, with the CSRF header set."""
        link = self.command("sign-in-link", *filter(None, [username]))["link"]
        client = Client(self.url)
        follow_link(client, link)
        return client


@contextmanager
def running_site(*options: str, data: Path | None = None, **variables: str) -> Iterator[Site]:
    """Serve a given or a temporary data folder, with `serve`'s options and extra variables."""
    with tempfile.TemporaryDirectory(prefix="sumbench-site-") as scratch:
        data, printed = data or Path(scratch, "data"), Path(scratch, "printed")
        with (
            printed.open("wb") as output,
            started(
                [*SUMBENCH, "serve", "--port", "0", "--json", *options],
                log=Path(scratch, "log"),
                stdout=output,
                env=environment(data) | variables,
                cwd=ROOT,
            ) as server,
        ):
            start_seconds = server.wait_until(lambda: printed.read_text().endswith("\n"))
            welcome = json.loads(printed.read_text())
            yield Site(welcome["url"], welcome["link"], data, server, start_seconds)
