"""A crowd worker's way in and out over HTTP, for a Prolific link or a plain one."""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

import requests

from perf.client import Client

HIDDEN = re.compile(r'<input type="hidden" name="(\w+)" value="([^"]*)"')
CODE = re.compile(r'id="code"[^>]* value="(\w+)"')


class Worker(Client):
    """A client that puts its visit's prefix before a path, so the usual paths serve."""

    prefix = ""

    def call(self, method: str, path: str, **options: Any) -> requests.Response:
        return super().call(method, self.prefix + path, **options)


def enter(
    site_url: str, link: Mapping[str, Any], worker_id: str, worker: Worker | None = None
) -> Worker:
    """Consent through a link, as the API describes it. Whoever is turned away gets an HTTPError.

    Somebody who has been in the project before brings their `worker`, for its cookies.
    """
    worker, path = worker or Worker(site_url), urlsplit(link["url"]).path
    worker.prefix = ""
    prolific = {"PROLIFIC_PID": worker_id, "STUDY_ID": "study", "SESSION_ID": f"of-{worker_id}"}
    query = prolific if link["platform"] == "prolific" else {link["id_parameter"]: worker_id}
    form = dict(HIDDEN.findall(worker.call("GET", path, params=query).text))
    landing = worker.call("POST", path, params=query, data=form | {"agree": "yes"})
    worker.prefix = urlsplit(landing.url).path.removesuffix("/visit/")
    worker.session.headers["X-CSRFToken"] = form["csrfmiddlewaretoken"]
    return worker


def finish(worker: Client) -> str:
    """Finish now. Return the completion or screen-out code, or "" for leaving early."""
    page = worker.call("GET", "/finish/").text
    if "expected" in (form := dict(HIDDEN.findall(page))):
        page = worker.call("POST", "/finish/", data=form).text
    return next(iter(CODE.findall(page)), "")
