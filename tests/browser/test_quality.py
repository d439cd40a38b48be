from playwright.sync_api import expect

from tests.browser.axe import violations


def test_a_lead_edits_guidelines_and_tries_the_practice_round(lead, page_for):
    page = page_for(lead)
    page.goto("/projects/hotels/quality/label/guidelines/")
    page.get_by_label("Markdown").fill("# Be kind\n\n| a | b |\n|:-|-:|\n| 1 | <b>2</b> |")
    expect(page.locator("#preview h3")).to_have_text(["Be kind"])
    expect(page.locator("#preview td").last).to_have_text("<b>2</b>")
    page.get_by_role("button", name="Save a new version").click()
    expect(page.get_by_role("status")).to_contain_text("version 2")

    page.get_by_role("link", name="Practice").click()
    page.get_by_role("button", name="Turn on the built-in round").click()
    page.get_by_role("link", name="Try it").first.click()
    expect(page.locator(".is-current")).to_be_visible()
    for key in [*"12111", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator("#marks-title")).to_have_text("4 of 5 right")
    assert violations(page) == []
    assert not lead.assignments.exists()
