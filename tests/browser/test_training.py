"""From the form to the leaderboard: a real server, worker and browser, and a tiny model."""

import json

import pytest
from playwright.sync_api import expect

from perf.site import running_site
from tests.browser.steps import JOB, click

SHORT = {"Longest input": 120, "Longest summary": 8, "Beams": 1}


@pytest.fixture
def site(tiny_bart, shared, tmp_path):
    for split, count in [("train", 4), ("val", 2)]:
        name = f"qa_summary_filtered_{split}.json"
        products = json.loads((shared / "coqasum" / name).read_text())
        (tmp_path / name).write_text(json.dumps(products[:count]))
    with running_site(SUMBENCH_MODELS=tiny_bart) as site:
        site.command("import", *tmp_path.iterdir(), "--project", "shop", "--workflow", "qa")
        yield site
        print(site.server.log.read_text())  # Shown when the test fails.


def start(page, *, epochs):
    page.goto("/projects/shop/datasets/1/?system=dedupled")
    page.get_by_text("Details of decoding").click()
    for label, value in (SHORT | {"Epochs": epochs}).items():
        page.get_by_label(label, exact=True).fill(str(value))
    click(page, "Run DedupLED")


def test_training_watching_and_reading_the_outputs(site, new_page):
    page = new_page(base_url=site.url)
    page.goto(site.link)

    start(page, epochs=1000)  # so that it is still training when it is looked at
    page.get_by_text("As a table").click()
    expect(page.locator("#curve polyline")).to_have_count(2, **JOB)
    expect(page.locator("#readings tbody tr").first).to_be_visible()
    expect(page.get_by_role("progressbar")).to_be_visible()
    click(page, "Cancel")
    expect(page.get_by_role("button", name="Retry")).to_be_visible(**JOB)

    start(page, epochs=2)
    expect(page.get_by_role("region", name="State")).to_contain_text("Finished", **JOB)
    expect(page.locator("#curve .kept")).to_have_count(2)
    expect(page.get_by_role("region", name="Input cut to fit")).to_contain_text("from 2 of 2")
    page.get_by_role("link", name="See its scores").click()
    expect(page.get_by_role("row").filter(has_text="DedupLED #2")).to_be_visible()
    page.go_back()
    page.get_by_role("link", name="which QA pairs its classifier picked").click()
    expect(page.get_by_text("too long for the model")).to_be_visible()
    expect(page.get_by_text("picked by DedupLED #2").first).to_be_visible()
