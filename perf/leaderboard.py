"""Opening a leaderboard of 3 systems and one of 50, each on 10,000 pairs, over HTTP.

The ratio is the time for 3 over the time for 50, on the page where that is least.
"""

import argparse
import subprocess
import tempfile
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from perf.client import Client, seconds
from perf.site import ROOT, SUMBENCH, environment, running_site

FEW, MANY = 3, 50
PAGES = {
    "default": "",
    "with_baseline": "?baseline=2&column=common.rougeL",
    "by_category": "?by=category",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--examples", type=int, default=10_000)
    parser.add_argument("--visits", type=int, default=100)


def measure(options: argparse.Namespace) -> dict[str, Any]:
    with tempfile.TemporaryDirectory(prefix="sumbench-leaderboard-") as scratch:
        data = Path(scratch, "data")
        _sumbench(data, "migrate")
        _fill(data, f"{FEW}, {options.examples}")
        storing = float(_fill(data, f"{MANY}, {options.examples}, add_run=True"))
        with running_site("--no-workers", data=data) as site:
            client = site.sign_in()
            pages = {name: _compare(client, query, options.visits) for name, query in PAGES.items()}
            memory = site.server.memory_mib(with_children=False)
    ratio = min(page["ratio"] for page in pages.values())
    return {"ratio": ratio, **pages, "one_more_run_seconds": storing, "web_mib": memory}


def _compare(client: Client, query: str, visits: int) -> dict[str, float]:
    """Take turns, so that a busy moment slows both alike."""
    times: dict[int, list[float]] = {FEW: [], MANY: []}
    paths = {count: f"/projects/of-{count}/datasets/1/leaderboard/{query}" for count in times}
    for count, path in paths.items():
        if (shown := client.call("GET", path).text.count('"row">System ')) != count:
            raise RuntimeError(f"The leaderboard shows {shown} systems of {count}.")
    for _ in range(visits):
        for count, path in paths.items():
            times[count].append(seconds(partial(client.call, "GET", path)))
    few, many = (1000 * median(found) for found in times.values())
    return {f"ms_for_{FEW}": few, f"ms_for_{MANY}": many, "ratio": few / many}


def _fill(data: Path, arguments: str) -> str:
    script = f"from perf.scoring import fill; print(fill({arguments}))"
    return _sumbench(data, "shell", "--command", script)


def _sumbench(data: Path, *arguments: str) -> str:
    line = [*SUMBENCH, *arguments, "--verbosity=0"]
    return subprocess.check_output(line, env=environment(data), cwd=ROOT, text=True)
