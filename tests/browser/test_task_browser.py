from playwright.sync_api import expect

from annotation.browsing import scanning
from tests.browser import axe
from tests.browser.steps import click
from tests.fixtures.work import add_pair


def test_a_search_carries_on_by_itself(project, lead, new_pair, page_for, monkeypatch):
    monkeypatch.setattr(scanning, "GLANCE", 1)
    monkeypatch.setattr(scanning, "STRETCH", 1)
    new_pair(), add_pair(project, {"food": ["A fine café."]}, {"food": ["Cold toast."]})
    page = page_for(lead)
    page.goto("/projects/hotels/tasks/")
    page.get_by_role("searchbox").fill("CAFE")
    click(page, "Search")
    expect(page.get_by_role("status")).to_have_text("2 tasks in all.")
    expect(page.locator("mark")).to_have_text(["café.", "café."])
    assert axe.violations(page) == []
