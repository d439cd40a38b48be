"""Potato, handing out one item at a time. It imports while it starts and has no export to time."""

import json
import re
import secrets
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from perf import browser, peers
from perf.client import Client
from perf.servers import HOST, Server, answers, free_port, started

REQUIREMENT = "potato-annotation==2.12.1"
QUESTION = {
    "annotation_type": "radio",
    "name": "label",
    "description": "Sentiment?",
    "labels": ["Positive", "Negative", "Neutral"],
}
# Everything that calls out (AI, webhooks, backups) is opt-in and left off.
CONFIG = {
    "annotation_task_name": "baseline",
    "task_dir": ".",
    "data_files": ["items.jsonl"],
    "item_properties": {"id_key": "id", "text_key": "text"},
    "output_annotation_dir": "out",
    "annotation_schemes": [QUESTION],
    "assignment_strategy": "fixed_order",
    "num_annotators_per_item": peers.OVERLAP,
    "max_annotations_per_user": -1,
}


@dataclass
class Potato:
    server: Server
    start_seconds: float
    owner: Client

    def cycle(self) -> Callable[[], None]:
        """Return a function that makes the three requests of the Next button."""
        item = self._current_item()

        def submit_and_advance() -> None:
            nonlocal item
            save = {"instance_id": item, "annotations": {"label:Positive": "Positive"}}
            saved = self.owner.call("POST", "/updateinstance", json=save).json()
            move = {"action": "next_instance", "instance_id": item}
            self.owner.call("POST", "/annotate", json=move, headers={"X-Potato-Navigation": "1"})
            previous, item = item, self._current_item()
            if saved["status"] != "success" or item == previous:
                raise RuntimeError(f"Potato did not save item {previous} and move on.")

        return submit_and_advance

    def task_page_bytes(self) -> int:
        return browser.asset_bytes(self.owner, "/annotate")

    def _current_item(self) -> str:
        page = self.owner.call("GET", "/annotate").text
        if match := re.search(r'<input[^>]* id="instance_id"[^>]* value="(\d+)"', page):
            return match[1]
        raise RuntimeError("Potato did not show a labelling page.")


@contextmanager
def running(texts: list[str]) -> Iterator[Potato]:
    program, port = peers.program("potato", REQUIREMENT), free_port()
    command = [str(program), "start", "config.yaml", f"--host={HOST}", f"--port={port}"]
    url = f"http://{HOST}:{port}"
    with tempfile.TemporaryDirectory(prefix="potato-") as data:
        items = (json.dumps({"id": str(number), "text": text}) for number, text in enumerate(texts))
        Path(data, "items.jsonl").write_text("\n".join(items))
        Path(data, "config.yaml").write_text(json.dumps(CONFIG))  # JSON is YAML.
        variables = peers.bare_environment(data)
        with started(command, log=Path(data, "log"), env=variables, cwd=data) as server:
            start_seconds = server.wait_until(lambda: answers(url))
            yield Potato(server, start_seconds, sign_up(url, "owner"))


def sign_up(url: str, name: str) -> Client:
    client = Client(url)
    client.call("POST", "/register", data={"email": name, "pass": secrets.token_urlsafe()})
    return client
