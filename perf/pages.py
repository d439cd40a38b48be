"""The annotate cycle with every control on and off, and every lead page at two sizes."""

import argparse
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from statistics import mean, median
from typing import Any

from perf import crowd, fixtures
from perf.annotate import Cycle, in_turns, labeller
from perf.client import Client
from perf.site import running_site

SLUG = "big"
# In all, fewer cycles than would use the pool of hidden checks up.
CYCLE_ROUNDS, CYCLES_A_ROUND = 30, 30
PAGE_ROUNDS, LOADS_A_ROUND = 3, 3
# Asked to, these read all of the corpus, and no response. They are reported apart.
WHOLE_CORPUS = (
    "import/?search=nowhere",
    "aspects/?everywhere",
    "pairs/supply/?",
    "pairs/suggest/?",
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--small", type=int, default=1000, help="responses")
    parser.add_argument("--large", type=int, default=1_000_000, help="responses")
    parser.add_argument("--tasks", type=int, default=20_000, help="for the annotate cycle")
    parser.add_argument("--only", choices=["cycle", "pages"])
    parser.add_argument("--keep", type=Path, help="a folder to build the projects in, or reuse")


def measure(options: argparse.Namespace) -> dict[str, Any]:
    """The ratio is that of the cycle: off over on. With `--only pages`, small over large."""
    parts = {"cycle": measure_cycles, "pages": measure_pages}
    report = {name: part(options) for name, part in parts.items() if options.only in (None, name)}
    return {"ratio": next(iter(report.values()))["ratio"], **report}


def measure_cycles(options: argparse.Namespace) -> dict[str, Any]:
    cases = {
        "first_vote": _off_and_on(options.tasks, last_vote=False),
        "deciding_vote": _off_and_on(options.tasks, last_vote=True),
    }
    worst = max(case[average]["growth"] for case in cases.values() for average in case)
    return {"ratio": 1 / worst, "worst_growth": worst, **cases}


def _off_and_on(tasks: int, *, last_vote: bool) -> dict[str, dict[str, float]]:
    with ExitStack() as stack:
        cycles = {
            name: stack.enter_context(_annotator(tasks, last_vote, has_controls=name == "on"))
            for name in ("off", "on")
        }
        times = in_turns(cycles, CYCLE_ROUNDS, CYCLES_A_ROUND)
    found = {}
    for name, average in (("mean", mean), ("median", median)):
        off, on = (1000 * average(times[case]) for case in cycles)
        found[name] = {"off_ms": off, "on_ms": on, "growth": on / off}
    return found


@contextmanager
def _annotator(tasks: int, last_vote: bool, *, has_controls: bool) -> Iterator[Cycle]:
    with tempfile.TemporaryDirectory(prefix="sumbench-pages-") as folder:
        data = Path(folder)
        slug = fixtures.labelling_project(data, tasks=tasks, last_vote=last_vote)
        api = f"/api/projects/{slug}/stages/label"
        with running_site("--no-workers", data=data) as site:
            if not has_controls:
                username = fixtures.run(data, "perf.controls", "leave_off", slug)
                yield labeller(site.sign_in(username), api)
                return
            path = fixtures.run(data, "perf.controls", "turn_on", slug, tasks)
            worker = crowd.enter(site.url, {"url": path, "platform": "prolific"}, "a" * 24)
            cycle = labeller(worker, api, seconds=20, guidelines_version=1)
            cycle()  # the practice round
            yield cycle


def measure_pages(options: argparse.Namespace) -> dict[str, Any]:
    with ExitStack() as stack:
        scratch = stack.enter_context(tempfile.TemporaryDirectory(prefix="sumbench-pages-"))
        surveys, clients = {}, {}
        for size in ("small", "large"):
            data = _campaign(options.keep or Path(scratch), getattr(options, size))
            surveys[size] = fixtures.run(data, "perf.lead_pages", "survey", SLUG)
            clients[size] = stack.enter_context(running_site("--no-workers", data=data)).sign_in()
        pages = {label: _time_page(label, surveys, clients) for label in surveys["large"]}
    apart = {label: pages.pop(label) for label in list(pages) if label.startswith(WHOLE_CORPUS)}
    slowest = max(pages, key=lambda label: pages[label]["growth"])
    grown = [label for label, p in pages.items() if p["large_queries"] > p["small_queries"]]
    return {
        "ratio": 1 / pages[slowest]["growth"],
        "worst_growth": pages[slowest]["growth"],
        "worst_page": slowest,
        "more_queries_when_large": grown,
        "responses": {"small": options.small, "large": options.large},
        "each": pages,
        "whole_corpus": apart,
    }


def _campaign(folder: Path, responses: int) -> Path:
    data = folder.resolve() / f"responses-{responses}"
    if not data.exists():
        unfinished = data.with_suffix(".unfinished")
        shutil.rmtree(unfinished, ignore_errors=True)
        fixtures.campaign_project(unfinished, responses=responses, slug=SLUG)
        unfinished.rename(data)
    return data


def _time_page(label: str, surveys: dict[str, Any], clients: dict[str, Client]) -> dict[str, float]:
    pages = {size: survey[label] for size, survey in surveys.items()}
    loads: dict[str, Any] = {
        size: partial(clients[size].call, "GET", page["path"]) for size, page in pages.items()
    }
    times = in_turns(loads, PAGE_ROUNDS, LOADS_A_ROUND)
    small, large = (1000 * median(times[size]) for size in pages)
    queries = {f"{size}_queries": page["queries"] for size, page in pages.items()}
    return {"small_ms": small, "large_ms": large, "growth": large / small, **queries}
