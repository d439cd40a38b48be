"""Exporting every task of a project, by command and by page, beside Label Studio."""

import argparse
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from perf import peers
from perf.client import seconds
from perf.fixtures import labelling_project
from perf.peers import label_studio
from perf.servers import Server, started
from perf.site import ROOT, SUMBENCH, environment, running_site

SAMPLE_SECONDS = 0.02

Cost = dict[str, float]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--tasks", type=int, nargs="+", default=[10_000, 100_000])


def measure(options: argparse.Namespace) -> dict[str, Any]:
    """Compare tasks of 300 characters with no responses. Ours are also timed with three each."""
    sizes: dict[int, dict[str, Any]] = {
        tasks: {
            "label_studio": measure_label_studio(tasks),
            "sumbench": measure_sumbench(tasks, done=0),
            "sumbench_with_responses": measure_sumbench(tasks, done=tasks),
        }
        for tasks in options.tasks
    }
    for size in sizes.values():
        slowest = max(cost["seconds"] for cost in size["sumbench"].values())
        size["ratio"] = size["label_studio"]["seconds"] / slowest
    return {"ratio": min(size["ratio"] for size in sizes.values()), "tasks": sizes}


def measure_label_studio(tasks: int) -> Cost:
    with label_studio.running() as peer:
        project = peer.new_project()
        peer.import_seconds(project, peers.texts(tasks))
        return _watch(peer.server, lambda: peer.export_seconds(project))


def measure_sumbench(tasks: int, *, done: int) -> dict[str, Cost]:
    with tempfile.TemporaryDirectory(prefix="sumbench-export-") as scratch:
        data = Path(scratch, "data")
        slug = labelling_project(data, tasks=tasks, done=done)
        return {"command": _by_command(data, slug, tasks), "page": _by_page(data, slug, tasks)}


def _by_command(data: Path, slug: str, tasks: int) -> Cost:
    """Time the whole command, with its start."""
    out, log = data.with_name("responses.jsonl"), data.with_name("log")
    line = [*SUMBENCH, "export", slug, "--format", "responses", "--out", str(out)]
    with started(line, log=log, env=environment(data), cwd=ROOT) as command:
        cost = _watch(command, lambda: seconds(command.process.wait))
    if command.process.returncode:
        raise RuntimeError(log.read_text())
    _check(out.read_bytes(), tasks)
    return cost


def _by_page(data: Path, slug: str, tasks: int) -> Cost:
    with running_site("--no-workers", data=data) as site:
        client, path, bodies = site.sign_in(), f"/projects/{slug}/responses.jsonl", []

        def download() -> None:
            bodies.append(client.call("GET", path).content)

        cost = _watch(site.server, lambda: seconds(download))
    _check(bodies[0], tasks)
    return cost


def _watch(server: Server, timed: Callable[[], float]) -> Cost:
    """Run a timing while sampling the memory of the process that does the work."""
    peak = 0.0
    with ThreadPoolExecutor(1) as pool:
        timing = pool.submit(timed)
        while not timing.done():
            with suppress(psutil.NoSuchProcess):  # A command ends between two samples.
                peak = max(peak, server.memory_mib(with_children=False))
            wait([timing], SAMPLE_SECONDS)
    return {"seconds": timing.result(), "peak_mib": peak}


def _check(export: bytes, tasks: int) -> None:
    if (lines := export.count(b"\n")) != tasks:
        raise RuntimeError(f"The export holds {lines:,} tasks of {tasks:,}.")
