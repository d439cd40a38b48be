"""Chromium, for timings and tests."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, Response, sync_playwright

from perf.client import Client

NAMES = ["chromium", "chromium-browser", "google-chrome"]
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]


def executable() -> str | None:
    return next(filter(None, map(shutil.which, NAMES)), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=executable(), args=OFFLINE) as browser,
    ):
        yield browser


def asset_bytes(client: Client, path: str) -> int:
    """Sum the uncompressed script and style that a page loads from its own server."""
    loaded: dict[str, Response] = {}
    with chromium() as browser:
        page = browser.new_context(service_workers="block").new_page()
        for name, value in client.session.cookies.items():
            page.context.add_cookies([{"name": name, "value": value or "", "url": client.url}])
        page.route(lambda url: not url.startswith(f"{client.url}/"), lambda route: route.abort())
        page.on("response", lambda response: loaded.update({response.url: response}))
        page.goto(client.url + path, wait_until="networkidle")
        return sum(
            len(response.body())
            for response in loaded.values()
            if response.ok and response.request.resource_type in ("script", "stylesheet")
        )
