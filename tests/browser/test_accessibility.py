"""Every page has no fault that axe-core finds, and fits its window.

With SUMBENCH_SCREENSHOTS=FOLDER, both widths are tried light and dark, and each is saved there.
"""

import os
import re
from pathlib import Path

from playwright.sync_api import expect

from annotation.models import Stage
from tests.benchmark.checkpoints.conftest import counter  # noqa: F401
from tests.browser.axe import violations
from tests.browser.every_page import SLUGS, Tour

FOLDER = os.environ.get("SUMBENCH_SCREENSHOTS")
LOOKS = [(1280, "light"), (400, "dark"), *[(1280, "dark"), (400, "light")] * bool(FOLDER)]
# They differ from 404.html in their words only.
ERROR_PAGES = {"400.html", "500.html"}
# On a GET, these give a file, a part of a page or a redirect, and the tour has no link to them.
NOT_PAGES = {"leaderboard_plot", "own_rate", "pay_rate", "payout_prolific"}
UNFOLD = "document.querySelectorAll('details').forEach(details => { details.open = true; })"


class Inspector:
    def __init__(self, page, address):
        self.page, self.address, self.faults = page, address, []

    def show(self, found):
        """Put a page into the browser as it was served, whatever request it answered."""
        response, url = found.response, self.address + found.url
        served = {"body": response.content, "headers": dict(response.headers)}
        self.use_cookies(found.cookies)
        self.page.route(lambda asked: asked == url, lambda r: r.fulfill(**served), times=1)
        self.page.goto(url)

    def inspect(self, name):
        for width, scheme in LOOKS:
            self.page.set_viewport_size({"width": width, "height": 800})
            self.page.emulate_media(color_scheme=scheme)
            faults = violations(self.page)
            if (needed := self.page.evaluate("document.documentElement.scrollWidth")) > width:
                faults.append(f"it scrolls sideways, to {needed} px")
            self.faults += [f"{name}, {width} px {scheme}: {fault}" for fault in faults]
            if FOLDER:
                stem = re.sub(r"\W+", "-", name)[:120].strip("-")
                path = Path(FOLDER, f"{stem}-{width}-{scheme}.png")
                self.page.screenshot(path=path, full_page=True)

    def use_cookies(self, cookies):
        self.page.context.clear_cookies()
        self.page.context.add_cookies(
            [{"name": name, "value": c.value, "url": self.address} for name, c in cookies.items()]
        )

    def open_desk(self, stage):
        self.page.goto(f"{self.address}/projects/{stage.project.slug}/work/{stage.key}/")

    def inspect_desk(self, stage):
        self.open_desk(stage)
        expect(self.page.locator("#task h1")).to_be_visible()
        expect(self.page.locator("#guidelines")).to_be_visible()
        self.inspect(f"desk {stage.task_type} guidelines")
        self.page.keyboard.press("Escape")
        self.inspect(f"desk {stage.task_type}")

    def inspect_dialogs(self):
        self.page.locator("#task .source").first.click()
        expect(self.page.locator("#source")).to_be_visible()
        for dialog in self.page.locator("dialog:not(#guidelines)").all():
            dialog.evaluate("dialog => dialog.open || dialog.showModal()")
            self.inspect(f"desk dialog {dialog.get_attribute('id')}")
            dialog.evaluate("dialog => dialog.close()")

    def inspect_practice(self, stage):
        self.open_desk(stage)
        expect(self.page.locator("#practice")).to_be_visible()
        expect(self.page.locator("#guidelines")).to_be_visible()
        self.page.keyboard.press("Escape")
        self.page.keyboard.type("1" * self.page.locator("#task li[data-id]").count())
        self.page.keyboard.press("Enter")
        expect(self.page.locator("#marks")).to_be_visible()
        self.inspect("desk practice marks")

    def inspect_idle(self, stage):
        self.open_desk(stage)
        expect(self.page.locator("#idle")).to_be_visible()
        self.page.keyboard.press("Escape")
        self.inspect("desk with no task")


def test_every_page(page, live_server, client_for, run_jobs, shared):
    tour = Tour(client_for, run_jobs)
    crawl, inspector = tour.take(shared / "cocotrip/dev.json"), Inspector(page, live_server.url)
    for found in crawl.distinct():
        if found.templates[0] != "work/desk.html":
            inspector.show(found)
            page.evaluate(UNFOLD)
            inspector.inspect(f"{found.templates[0].removesuffix('.html')} at {found.url}")

    inspector.use_cookies(tour.client.cookies)
    stages = {stage.task_type: stage for stage in Stage.objects.filter(project__slug__in=SLUGS)}
    assert stages.keys() == {path.stem for path in Path("templates/tasks").glob("*.html")}
    for name, stage in stages.items():
        inspector.inspect_desk(stage)
        if name == "summary_writing":
            inspector.inspect_dialogs()
    inspector.use_cookies(client_for(tour.annotator).cookies)
    inspector.inspect_practice(stages["content_support"])
    inspector.use_cookies(client_for(tour.judge).cookies)
    inspector.inspect_idle(stages["best_worst"])

    missed = crawl.missed_routes(tour.client, SLUGS) | crawl.missed_templates()
    faults = inspector.faults + crawl.broken
    faults += [f"never reached: {name}" for name in sorted(missed - ERROR_PAGES - NOT_PAGES)]
    assert not faults, "\n".join(faults)
