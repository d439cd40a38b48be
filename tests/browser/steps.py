"""What people do in the browser, whichever the workflow."""

import json
import zipfile

from playwright.sync_api import expect

JOB = {"timeout": 240_000}  # a worker loads a model, and may download it first
PASSWORD = "a long enough phrase"
NAMES = ["ann", "bob", "cat"]


def tab(page, name):
    page.get_by_role("navigation", name="Project").get_by_role("link", name=name).click()


def click(page, name):
    page.get_by_role("button", name=name).click()


def join(page, link, name):
    page.goto(link)
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    click(page, "Join")
    return page


def begin(page, stage):
    page.get_by_role("link", name=f"Start {stage}").click()
    click(page, "Got it")


def leave(page):
    page.keyboard.press("a")
    expect(page.get_by_role("heading", name="Annotate")).to_be_visible()


def submit(page, key, number):
    page.keyboard.press(key)
    expect(page.locator("#count")).to_contain_text(f"{number} done")


def import_into_new_project(lead, *, workflow, file):
    lead.get_by_role("link", name="New project").click()
    lead.get_by_label("Name").fill("Benchmark")
    lead.get_by_label("Workflow").select_option(workflow)
    click(lead, "Create project")
    lead.get_by_label("Files").set_input_files(file)
    click(lead, "Upload and preview")
    lead.get_by_role("button", name="Import", exact=True).click(**JOB)
    expect(lead.get_by_role("heading", name="Imported")).to_be_visible(timeout=60_000)


def start_annotation(lead):
    """Return the number of first-stage tasks that the page promised."""
    expect(lead.get_by_role("button", name="Start annotation")).to_be_visible(**JOB)
    promised = int(lead.locator(".figures dd").first.inner_text().split()[0])
    click(lead, "Start annotation")
    expect(lead.get_by_role("cell", name="Not started")).to_have_count(0, **JOB)
    return promised


def invite_annotators(lead, new_page):
    tab(lead, "People")
    click(lead, "Make an invite link")
    link = lead.get_by_label("Invite link").input_value()
    return {name: join(new_page(), link, name) for name in NAMES}


def freeze(lead):
    tab(lead, "Datasets")
    click(lead, "Freeze")
    lead.get_by_role("link", name="Version 1").click(**JOB)


def download_json(lead, title):
    """Return the JSON files of a download, by name."""
    with lead.expect_download() as download:
        lead.get_by_role("link", name=title).click()
    with zipfile.ZipFile(download.value.path()) as archive:
        names = [name for name in archive.namelist() if name.endswith(".json")]
        return {name.rpartition("/")[2]: json.loads(archive.read(name)) for name in names}


def run_systems(lead, *systems):
    for finished, system in enumerate(systems, start=1):
        lead.get_by_role("navigation", name="System").get_by_role("link", name=system).click()
        click(lead, f"Run {system}")
        expect(lead.locator("#runs .badge", has_text="Finished")).to_have_count(finished, **JOB)
