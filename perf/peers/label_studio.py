"""Label Studio Community as `label-studio start` runs it, on SQLite."""

import secrets
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from perf import browser, peers
from perf.client import Client, seconds
from perf.servers import HOST, Server, answers, free_port, started

REQUIREMENT = "label-studio==1.23.2"
IMPORT_BATCH = 10_000
LABEL_CONFIG = """<View><Text name="text" value="$text"/>
<Choices name="label" toName="text" choice="single">
<Choice value="Positive"/><Choice value="Negative"/><Choice value="Neutral"/>
</Choices></View>"""
RESULT = [
    {"from_name": "label", "to_name": "text", "type": "choices", "value": {"choices": ["Positive"]}}
]
OFFLINE = {
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
    "FEATURE_FLAGS_OFFLINE": "true",
}


@dataclass
class LabelStudio:
    server: Server
    start_seconds: float
    owner: Client

    def new_project(self) -> int:
        project = {
            "title": secrets.token_hex(4),
            "label_config": LABEL_CONFIG,
            "maximum_annotations": peers.OVERLAP,
        }
        return self.owner.call("POST", "/api/projects/", json=project).json()["id"]

    def import_seconds(self, project: int, texts: list[str]) -> float:
        tasks = [{"text": text} for text in texts]

        def send() -> None:
            for first in range(0, len(tasks), IMPORT_BATCH):
                batch = tasks[first : first + IMPORT_BATCH]
                answer = self.owner.call("POST", f"/api/projects/{project}/import", json=batch)
                if answer.json()["task_count"] != len(batch):
                    raise RuntimeError(f"Label Studio did not import every task: {answer.text}")

        return seconds(send)

    def cycle(self, project: int) -> Callable[[], None]:
        """Return a function that submits an answer and gets the next task."""

        def next_task() -> int:
            return self.owner.call("GET", f"/api/projects/{project}/next/").json()["id"]

        task = next_task()

        def submit_and_advance() -> None:
            nonlocal task
            answer = {"result": RESULT, "lead_time": 1.0}
            self.owner.call("POST", f"/api/tasks/{task}/annotations/", json=answer)
            task = next_task()

        return submit_and_advance

    def export_seconds(self, project: int) -> float:
        """Time the download of every task as JSON."""
        path = f"/api/projects/{project}/export?exportType=JSON&download_all_tasks=true"
        return seconds(lambda: self.owner.call("GET", path))

    def task_page_bytes(self, project: int) -> int:
        return browser.asset_bytes(self.owner, f"/projects/{project}/data?labeling=1")


@contextmanager
def running() -> Iterator[LabelStudio]:
    program, port = peers.program("label-studio", REQUIREMENT), free_port()
    command = [str(program), "start", "--no-browser", "--internal-host", HOST, "--port", str(port)]
    url = f"http://{HOST}:{port}"
    with tempfile.TemporaryDirectory(prefix="label-studio-") as data:
        variables = peers.bare_environment(data) | OFFLINE | {"LABEL_STUDIO_BASE_DATA_DIR": data}
        with started(command, log=Path(data, "log"), env=variables, cwd=data) as server:
            start_seconds = server.wait_until(lambda: answers(f"{url}/user/login/"))
            yield LabelStudio(server, start_seconds, sign_up(url, "owner"))


def sign_up(url: str, name: str) -> Client:
    client = Client(url)
    client.call("GET", "/user/signup/")
    form = {
        "email": f"{name}@example.com",
        "password": secrets.token_urlsafe(),
        "csrfmiddlewaretoken": client.session.cookies["csrftoken"],
    }
    if not client.call("POST", "/user/signup/", data=form, allow_redirects=False).is_redirect:
        raise RuntimeError(f"Label Studio refused to sign up {name}.")
    return client
