"""Submit an answer and get the next task, over HTTP, beside Label Studio and Potato."""

import argparse
import secrets
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median
from typing import Any

from perf import peers
from perf.client import Client, cycle_seconds
from perf.fixtures import labelling_project
from perf.peers import label_studio, potato
from perf.site import running_site

Cycle = Callable[[], None]
ROUNDS, CYCLES_A_ROUND = 5, 40


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--small", type=int, default=10_000, help="tasks, beside Potato")
    parser.add_argument("--large", type=int, default=100_000, help="tasks, beside Label Studio")
    parser.add_argument("--huge", type=int, default=1_000_000, help="tasks, half of them done")


def measure(options: argparse.Namespace) -> dict[str, Any]:
    """A cycle is a first vote on 300 characters, like the peers', unless named otherwise."""
    with ExitStack() as stack:
        running = stack.enter_context
        studio = running(label_studio.running())
        project = studio.new_project()
        studio.import_seconds(project, peers.texts(options.large))
        half, tenth = options.huge // 2, options.huge // 10
        ms = median_ms(
            label_studio_large=studio.cycle(project),
            potato_small=running(potato.running(peers.texts(options.small))).cycle(),
            small=running(sumbench(tasks=options.small)),
            large=running(sumbench(tasks=options.large)),
            huge_half_done=running(sumbench(tasks=options.huge, done=half, ahead=tenth)),
            large_40_sentences=running(sumbench(tasks=options.large, sentences=20)),
            large_deciding_vote=running(sumbench(tasks=options.large, last_vote=True)),
        )
    worst = max(time for name, time in ms.items() if name.startswith("large"))
    return {
        "ratio": ms["label_studio_large"] / worst,
        "label_studio_ratio": ms["label_studio_large"] / ms["large"],
        "potato_ratio": ms["potato_small"] / ms["small"],
        "growth": ms["huge_half_done"] / ms["small"],
        "tasks": {name: getattr(options, name) for name in ("small", "large", "huge")},
        "median_ms": ms,
    }


def median_ms(**cycles: Cycle) -> dict[str, float]:
    return {name: 1000 * median(times) for name, times in in_turns(cycles).items()}


def in_turns(
    cycles: dict[str, Cycle], rounds: int = ROUNDS, count: int = CYCLES_A_ROUND
) -> dict[str, list[float]]:
    """Take turns, so that a drift in the machine's speed reaches every case alike."""
    times: dict[str, list[float]] = {name: [] for name in cycles}
    for _ in range(rounds):
        for name, cycle in cycles.items():
            times[name] += cycle_seconds(cycle, count=count)
    return times


@contextmanager
def sumbench(**project: Any) -> Iterator[Cycle]:
    with tempfile.TemporaryDirectory(prefix="sumbench-annotate-") as folder:
        slug = labelling_project(Path(folder), **project)
        with running_site(data=Path(folder)) as site:
            yield labeller(site.sign_in(), f"/api/projects/{slug}/stages/label")


def labeller(client: Client, api: str, **effort: float) -> Cycle:
    task = client.call("POST", f"{api}/claim/").json()["task"]

    def submit_and_advance() -> None:
        nonlocal task
        labels = {sentence["id"]: "common" for sentence in task["payload"]["sentences"]}
        body = {"answer": {"labels": labels}, "request_id": secrets.token_hex(), **effort}
        reply = client.call("POST", f"{api}/tasks/{task['id']}/submit/", json=body).json()
        if reply["outcome"] != "counted" or not reply["task"] or reply["task"]["id"] == task["id"]:
            raise RuntimeError(f"Sumbench did not count task {task['id']} and move on.")
        task = reply["task"]

    return submit_and_advance
