from playwright.sync_api import expect

from annotation import lifecycle
from tests.browser.steps import click


def test_an_archived_project_offers_only_the_forms_that_it_takes(page_for, lead):
    lifecycle.set_state(lead, "archived")
    page = page_for(lead)
    page.goto("/projects/hotels/people/")
    expect(page.get_by_role("button", name="Make an invite link")).to_be_disabled()
    expect(page.get_by_label("Search the team")).to_be_enabled()
    page.goto("/projects/hotels/settings/copy/")
    expect(page.get_by_role("button", name="Make the copy")).to_be_enabled()
    page.goto("/projects/hotels/settings/")
    click(page, "Bring back from the archive")
    expect(page.get_by_role("button", name="Resume the work")).to_be_enabled()
