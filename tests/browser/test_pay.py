import csv

from playwright.sync_api import expect

from tests.browser.steps import click
from tests.fixtures.work import labels, work_through


def test_a_lead_pays_someone_and_changes_their_role(page_for, lead, annotator, labelling, new_pair):
    new_pair()
    work_through(annotator, labelling, labels)
    page = page_for(lead)
    page.goto("/projects/hotels/pay/")
    rate = page.locator("#rate-label")
    rate.get_by_label("Amount").fill("0.25")
    rate.get_by_label("Amount").press("Enter")
    click(page, "Draw up a payment sheet")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the sheet").click()
    (row,) = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert (row["username"], row["owed"]) == ("annotator", "0.50")
    click(page, "I have paid it")
    expect(page.get_by_text("To 0 people")).to_be_visible()

    page.goto("/projects/hotels/people/?q=annot")
    page.get_by_role("button", name="Manage annotator").press("Enter")
    page.get_by_label("Role of annotator").select_option("researcher")
    click(page, "Change the role")
    expect(page.get_by_role("cell", name="Researcher", exact=True)).to_be_visible()
    expect(page.get_by_label("Search the team")).to_have_value("annot")
