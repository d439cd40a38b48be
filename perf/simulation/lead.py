"""What the lead of a simulated campaign does, all of it through the REST API."""

import time
from collections.abc import Iterator
from typing import Any

import requests

from perf.client import Client
from perf.simulation.material import Json
from perf.simulation.people import LEAD, TIME_SCALE
from perf.simulation.screens import Screen

POLL_SECONDS = 0.2
CODES = {"completion_code": "COMPLETE", "screen_out_code": "SCREENED"}


class Lead:
    def __init__(self, url: str, token: str, *, name: str, workflow: str) -> None:
        self.client = Client(url)
        self.client.session.headers["Authorization"] = f"Bearer {token}"
        made = self.client.call("POST", "/api/projects/", json={"name": name, "workflow": workflow})
        self.api = f"/api/projects/{made.json()['slug']}/"

    def send(self, method: str, path: str, **body: Any) -> Any:
        reply = self.client.call(method, self.api + path, json=body or None)
        return reply.json() if reply.content else None

    def upload(self, path: str, field: str, content: bytes, **form: Any) -> Json:
        files = {field: ("table.csv", content)}
        return self.client.call("POST", self.api + path, files=files, data=form).json()

    def listed(self, path: str) -> Iterator[Json]:
        address = self.api + path
        while address:
            page = self.client.call("GET", address).json()
            yield from page["results"]
            address = page["next"]

    def await_jobs(self) -> None:
        while any(job["is_active"] for job in self.listed("jobs/")):
            time.sleep(POLL_SECONDS)
        if failed := list(self.listed("jobs/?state=failed")):
            raise RuntimeError(f"A job did not succeed: {failed[0]}")

    def bring_in(self, table: bytes) -> None:
        upload = self.upload("imports/", "files", table)
        self.await_jobs()
        self.send("POST", f"imports/{upload['id']}/start/")
        self.await_jobs()

    def start(self) -> None:
        self.await_jobs()
        self.send("POST", "items/start/")
        self.await_jobs()

    def work(self, stage: str, screen: Screen, count: int) -> list[int]:
        """Do a stage's first tasks, and return their ids."""
        self.send("PATCH", f"stages/{stage}/settings/", lease_minutes=1)
        done: list[int] = []
        task = self.send("POST", f"stages/{stage}/claim/")["task"] if count else None
        while task and len(done) < count:
            done.append(task["id"])
            answer = LEAD.answer(screen, task["payload"], None)
            task = self.send("POST", f"stages/{stage}/tasks/{done[-1]}/submit/", answer=answer)[
                "task"
            ]
        if task:
            self.send("POST", f"stages/{stage}/tasks/{task['id']}/skip/")
        return done

    def protect(self, stage: str, own_tasks: list[int], *, check_percent: int) -> None:
        """Make hidden checks of the lead's own answers, and turn the recommended controls on."""
        for task in own_tasks:
            (response,) = self.send("GET", f"review/tasks/{task}/")["responses"]
            try:
                self.send("POST", f"tasks/{task}/check/", kind="gold", assignment=response["id"])
            except requests.HTTPError as refusal:  # Some real rewrites are too poor for a key.
                if "would pass as a check" not in str(refusal):
                    raise
        self.send("POST", f"stages/{stage}/recommended/")
        limit = self.send("GET", f"stages/{stage}/rules/")["fastest_wpm"] * TIME_SCALE
        self.send("PATCH", f"stages/{stage}/rules/", fastest_wpm=limit, gold_percent=check_percent)

    def unprotect(self, stage: str) -> None:
        """The rule on poor rewrites is the one control that is on by default."""
        if "stop_after" in self.send("GET", f"stages/{stage}/rules/"):
            self.send("PATCH", f"stages/{stage}/rules/", stop_after=0)

    def practice(self, stage: str) -> list[Json]:
        listed = self.send("GET", f"stages/{stage}/practice/")["checks"]
        return [self.send("GET", f"checks/{check['id']}/") for check in listed]

    def recruit(self, stage: str, places: int) -> Json:
        terms = {"platform": "prolific", "places": places, "tasks_each": 1000, **CODES}
        return self.send("POST", "crowd/links/", stage=stage, name=stage, **terms)

    def is_finished(self, stage: str) -> bool:
        self.await_jobs()
        stages = self.send("GET", "progress/")["stages"]
        counts = next(counts for counts in stages if counts["stage"] == stage)
        return counts["resolved"] == counts["tasks"]
