"""First start, idle memory, and the script and style of a task page, beside the peers."""

import argparse
import re
import time
from typing import Any

from perf import browser, peers
from perf.peers import label_studio, potato
from perf.site import running_site

TASKS = 100
SETTLE_SECONDS = 3


def measure(options: argparse.Namespace) -> dict[str, Any]:
    baseline, second, ours = measure_label_studio(), measure_potato(), measure_sumbench()
    return {
        "ratio": min(baseline[name] / ours[name] for name in baseline),
        "label_studio": baseline,
        "potato": second,
        "sumbench": ours,
    }


def measure_sumbench() -> dict[str, float]:
    with running_site("--demo") as site:
        owner = site.sign_in()
        stages = owner.call("GET", "/projects/demo/work/").text
        desks = re.findall(r'href="(/projects/demo/work/[\w-]+/)"', stages)
        task_page_bytes = max(browser.asset_bytes(owner, desk) for desk in desks)
        time.sleep(SETTLE_SECONDS)
        return {
            "first_start_seconds": site.start_seconds,
            "web_process_mib": site.server.memory_mib(with_children=False),
            "task_page_bytes": task_page_bytes,
            "with_workers_mib": site.server.memory_mib(with_children=True),
        }


def measure_label_studio() -> dict[str, float]:
    with label_studio.running() as peer:
        project = peer.new_project()
        peer.import_seconds(project, peers.texts(TASKS))
        task_page_bytes = peer.task_page_bytes(project)
        time.sleep(SETTLE_SECONDS)
        return {
            "first_start_seconds": peer.start_seconds,
            "web_process_mib": peer.server.memory_mib(with_children=True),
            "task_page_bytes": task_page_bytes,
        }


def measure_potato() -> dict[str, float]:
    with potato.running(peers.texts(TASKS)) as peer:
        task_page_bytes = peer.task_page_bytes()
        time.sleep(SETTLE_SECONDS)
        return {
            "first_start_seconds": peer.start_seconds,
            "web_process_mib": peer.server.memory_mib(with_children=True),
            "task_page_bytes": task_page_bytes,
        }
