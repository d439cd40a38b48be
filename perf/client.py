"""One way of making requests and timing them, for Sumbench and its peers alike."""

import time
from collections.abc import Callable
from typing import Any
from urllib.parse import urljoin

import requests

TIMEOUT_SECONDS = 900


class Client:
    """One person's cookies. Each request takes a fresh connection, whatever the server offers."""

    def __init__(self, url: str) -> None:
        self.url = url
        self.session = requests.Session()
        self.session.trust_env = False  # Never send loopback traffic to a proxy.

    def call(self, method: str, path: str, **options: Any) -> requests.Response:
        with self.session:  # Closes the socket and keeps the cookies.
            response = self.session.request(
                method, urljoin(self.url, path), timeout=TIMEOUT_SECONDS, **options
            )
        if not response.ok:
            message = f"{response.status_code} for {method} {path}: {response.text[:300]}"
            raise requests.HTTPError(message, response=response)
        return response


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def cycle_seconds(cycle: Callable[[], object], *, count: int, limit: float = 60) -> list[float]:
    """Time `count` cycles after one to warm up, or as many as fit in `limit` seconds."""
    cycle()
    times: list[float] = []
    while len(times) < count and sum(times) < limit:
        times.append(seconds(cycle))
    return times
