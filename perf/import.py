"""Importing documents of 300 characters, by command and by page, beside Label Studio."""

import argparse
import csv
import tempfile
import time
from pathlib import Path
from typing import Any

from perf import peers
from perf.client import Client, seconds
from perf.peers import label_studio
from perf.site import running_site

REVIEWS_AN_ENTITY = 16
POLL_SECONDS = 0.05
LIMIT_SECONDS = 900


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--documents", type=int, nargs="+", default=[100_000])


def measure(options: argparse.Namespace) -> dict[str, Any]:
    """Time both on a server that is already running. Our command's time includes its start."""
    sizes: dict[int, dict[str, Any]] = {}
    for count in options.documents:
        texts = peers.texts(count)
        with label_studio.running() as peer:
            theirs = peer.import_seconds(peer.new_project(), texts)
        ours = measure_sumbench(texts)
        ratio = theirs / max(ours.values())
        sizes[count] = {"label_studio_seconds": theirs, "sumbench_seconds": ours, "ratio": ratio}
    return {"ratio": min(size["ratio"] for size in sizes.values()), "documents": sizes}


def measure_sumbench(texts: list[str]) -> dict[str, float]:
    with tempfile.TemporaryDirectory(prefix="sumbench-import-") as scratch, running_site() as site:
        table = Path(scratch, "reviews.csv")
        _write_table(table, texts)
        client = site.sign_in()
        # A first, tiny import shows that the worker is up.
        _write_table(tiny := Path(scratch, "tiny.csv"), texts[:1])
        _by_page(client, _new_project(client, "first"), tiny, 1)

        def by_command() -> None:
            report = site.command("import", table, "--project=command", "--workflow=comparative")
            if report["documents"] != len(texts):
                raise RuntimeError(f"The command did not import every document: {report}")

        upload_page = _new_project(client, "page")
        return {
            "page": seconds(lambda: _by_page(client, upload_page, table, len(texts))),
            "command": seconds(by_command),
        }


def _write_table(path: Path, texts: list[str]) -> None:
    with path.open("w", newline="") as file:
        rows = [(f"hotel-{at // REVIEWS_AN_ENTITY}", at, text) for at, text in enumerate(texts)]
        csv.writer(file).writerows([("hotel_id", "review_id", "text"), *rows])


def _new_project(client: Client, name: str) -> str:
    return client.call("POST", "/new/", data={"name": name, "workflow": "comparative"}).url


def _by_page(client: Client, upload_page: str, table: Path, count: int) -> None:
    """Upload, load the preview, start the job and wait for the page of results."""
    with table.open("rb") as file:
        preview = client.call("POST", upload_page, files={"files": file}).url
    page = client.call("POST", preview, data={"start": ""}).text
    deadline = time.monotonic() + LIMIT_SECONDS
    while "<h1>Importing</h1>" in page and time.monotonic() < deadline:
        time.sleep(POLL_SECONDS)
        page = client.call("GET", preview).text
    if f"<dt>New reviews</dt><dd>{count:,}</dd>" not in page:
        raise RuntimeError(f"The page did not import every document:\n{page}")
