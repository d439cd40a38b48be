"""From raw hotel reviews to outputs beside references: a real server, worker and browser."""

import shutil

from playwright.sync_api import expect

from tests.browser import steps
from tests.browser.steps import NAMES, begin, submit, tab

SYSTEMS = ["LexRank (TF-IDF)", "LexRank (embeddings)"]


def label_everything(page, tasks, *, dissents):
    begin(page, "sentence labelling")
    for number in range(1, tasks + 1):
        sentences = page.locator("li[data-id]").count()
        assert 1 <= sentences <= 20
        page.keyboard.type("2" * sentences if dissents else "1" + "2" * (sentences - 1))
        submit(page, "Enter", number)
    expect(page.get_by_role("heading", name="All done")).to_be_visible()
    steps.leave(page)


def write_one_pair(page, name, *, finds_common):
    begin(page, "summary writing")
    while boxes := page.locator("[data-box]:visible").all():
        for box in boxes:
            if box.get_attribute("data-part") == "common" and not finds_common:
                box.get_by_label("Nothing in common").check()
            else:
                box.locator("textarea").fill(f"A piece that {name} typed.")
        page.keyboard.press("Control+Enter")
    submit(page, "Control+Enter", 1)


def test_from_an_archive_of_reviews_to_outputs_side_by_side(site, new_page, shared, tmp_path):
    lead = new_page()
    lead.goto(site.link)
    archive = shutil.make_archive(tmp_path / "hotels", "zip", shared, "tripadvisor")
    steps.import_into_new_project(lead, workflow="comparative", file=archive)
    # Two of the 109 hotels have nothing but scraping junk.
    expect(lead.locator(".figures dd")).to_have_text(["107", "9,869", "188"])
    lead.get_by_role("link", name="Next: choose pairs").click()
    expect(lead.get_by_text("pairs possible")).to_be_visible()
    lead.get_by_label("Pairs", exact=True).fill("2")
    steps.click(lead, "Propose pairs")
    tasks = steps.start_annotation(lead)

    annotators = steps.invite_annotators(lead, new_page)
    for name, page in annotators.items():
        label_everything(page, tasks, dissents=name == "cat")
    for name, page in annotators.items():
        page.reload()
        write_one_pair(page, name, finds_common=name != "cat")
    tab(lead, "Overview")
    expect(lead.get_by_text("Fleiss")).to_be_visible()

    steps.freeze(lead)
    expect(lead.locator("#left-out")).to_contain_text("Summary writing: 1 task still open")
    expect(lead.locator(".figures div", has_text="Empty references")).to_contain_text("1")
    (pair,) = steps.download_json(lead, "CoCoTrip files")["test.json"]
    assert [text.split()[3] for text in pair["entity_a_summary"]] == NAMES
    assert [text.split()[3] for text in pair["common_summary"]] == NAMES[:2]
    assert len(pair["entity_a_reviews"]) == len(pair["entity_b_reviews"]) == 8

    steps.run_systems(lead, *SYSTEMS)
    lead.get_by_role("link", name="Read side by side").click()
    expect(lead.locator("#references")).to_contain_text(pair["entity_b_summary"][2])
    expect(lead.locator("#sources")).to_contain_text(pair["entity_a_reviews"][0])
    for system in SYSTEMS:
        outputs = lead.locator(".comparison section", has_text=system).locator(".summary")
        expect(outputs).to_have_count(3)
        assert outputs.first.text_content()[:8] in " ".join(pair["entity_a_reviews"])
