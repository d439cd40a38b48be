"""From raw hotel reviews to outputs beside references: a real server, worker and browser."""

import json
import shutil
import zipfile
from contextlib import closing

from playwright.sync_api import expect

JOB = {"timeout": 240_000}  # a worker loads a model, and may download it first
PASSWORD = "a long enough phrase"
NAMES = ["ann", "bob", "cat"]


def tab(page, name):
    page.get_by_role("navigation", name="Project").get_by_role("link", name=name).click()


def click(page, name):
    page.get_by_role("button", name=name).click()


def import_reviews(lead, archive):
    lead.get_by_role("link", name="New project").click()
    lead.get_by_label("Name").fill("City hotels")
    click(lead, "Create project")
    lead.get_by_label("Files").set_input_files(archive)
    click(lead, "Upload and preview")
    lead.get_by_role("button", name="Import", exact=True).click()
    expect(lead.get_by_role("heading", name="Imported")).to_be_visible(timeout=60_000)
    # Two of the 109 hotels have nothing but scraping junk.
    expect(lead.locator(".figures dd")).to_have_text(["107", "9,869", "188"])


def start_pairs(lead):
    """Return the number of labelling tasks that the page promised."""
    lead.get_by_role("link", name="Next: choose pairs").click()
    expect(lead.get_by_text("pairs possible")).to_be_visible()
    lead.get_by_label("Pairs", exact=True).fill("2")
    click(lead, "Propose pairs")
    expect(lead.get_by_role("button", name="Start annotation")).to_be_visible(**JOB)
    promised = int(lead.locator(".figures dd").first.inner_text().split()[0])
    click(lead, "Start annotation")
    expect(lead.get_by_role("cell", name="Sentence labelling")).to_have_count(2, **JOB)
    return promised


def join(page, link, name):
    page.goto(link)
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    click(page, "Join")


def begin(page, stage):
    page.get_by_role("link", name=f"Start {stage}").click()
    click(page, "Got it")


def submit(page, key, number):
    page.keyboard.press(key)
    expect(page.locator("#count")).to_contain_text(f"{number} done")


def label_everything(page, tasks, *, dissents):
    begin(page, "sentence labelling")
    for number in range(1, tasks + 1):
        sentences = page.locator("li[data-id]").count()
        assert 1 <= sentences <= 20
        page.keyboard.type("2" * sentences if dissents else "1" + "2" * (sentences - 1))
        submit(page, "Enter", number)
    expect(page.get_by_role("heading", name="All done")).to_be_visible()
    page.keyboard.press("a")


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


def freeze_and_download(lead):
    tab(lead, "Datasets")
    click(lead, "Freeze")
    lead.get_by_role("link", name="Version 1").click(**JOB)
    expect(lead.locator("#left-out")).to_contain_text("Summary writing: 1 task still open")
    expect(lead.locator(".figures div", has_text="Empty references").locator("dd")).to_have_text(
        "1"
    )
    with lead.expect_download() as download:
        lead.get_by_role("link", name="CoCoTrip files").click()
    with closing(zipfile.ZipFile(download.value.path())) as archive:
        (test,) = (name for name in archive.namelist() if name.endswith("test.json"))
        return json.loads(archive.read(test))


def run_both_systems(lead):
    for finished, system in enumerate(["LexRank (TF-IDF)", "LexRank (embeddings)"], start=1):
        lead.get_by_role("navigation", name="System").get_by_role("link", name=system).click()
        click(lead, f"Run {system}")
        expect(lead.locator("#runs .badge", has_text="Finished")).to_have_count(finished, **JOB)


def test_from_an_archive_of_reviews_to_outputs_side_by_side(site, new_page, shared, tmp_path):
    lead = new_page()
    lead.goto(site.link)
    import_reviews(lead, shutil.make_archive(tmp_path / "hotels", "zip", shared, "tripadvisor"))
    tasks = start_pairs(lead)
    tab(lead, "People")
    click(lead, "Make an invite link")
    invite = lead.get_by_label("Invite link").input_value()

    annotators = {name: new_page() for name in NAMES}
    for name, page in annotators.items():
        join(page, invite, name)
        label_everything(page, tasks, dissents=name == "cat")
    for name, page in annotators.items():
        page.reload()
        write_one_pair(page, name, finds_common=name != "cat")
    tab(lead, "Overview")
    expect(lead.get_by_text("Fleiss")).to_be_visible()

    (pair,) = freeze_and_download(lead)
    assert [text.split()[3] for text in pair["entity_a_summary"]] == NAMES
    assert [text.split()[3] for text in pair["common_summary"]] == NAMES[:2]
    assert len(pair["entity_a_reviews"]) == len(pair["entity_b_reviews"]) == 8

    run_both_systems(lead)
    lead.get_by_role("link", name="Read side by side").click()
    expect(lead.locator("#references")).to_contain_text(pair["entity_b_summary"][2])
    expect(lead.locator("#sources")).to_contain_text(pair["entity_a_reviews"][0])
    for system in ("LexRank (TF-IDF)", "LexRank (embeddings)"):
        outputs = lead.locator(".comparison section", has_text=system).locator(".summary")
        expect(outputs).to_have_count(3)
        assert outputs.first.text_content()[:8] in " ".join(pair["entity_a_reviews"])
