from playwright.sync_api import expect

from tests.browser.axe import violations


def test_a_lead_makes_a_token_and_tries_a_request(lead, page_for):
    page = page_for(lead, color_scheme="dark")
    page.goto("/")
    page.get_by_role("link", name="API").click()
    assert violations(page) == []
    page.get_by_role("link", name="People", exact=True).click()
    operation = page.locator("details", has_text="Make an invite link")
    operation.locator("summary").press("Enter")
    operation.get_by_label("Body").fill('{"places": 12}')
    operation.get_by_role("button", name="Send").click()
    expect(operation.get_by_role("status")).to_contain_text("201")
    expect(operation.get_by_label("The reply")).to_contain_text("/join/")
    assert lead.project.invites.get().places == 12
    assert violations(page) == []

    page.get_by_role("link", name="Tokens").click()
    page.get_by_label("Name").fill("Nightly export")
    page.get_by_role("button", name="Make the token").click()
    assert page.get_by_label("Your new token").input_value().startswith("sumbench_")
    assert violations(page) == []
