from playwright.sync_api import expect

from benchmark.compare import asking
from tests.browser.steps import click, tab


def test_choosing_a_pair_and_turning_a_dial(echo, researcher, page_for, run_jobs):
    project, page = researcher.project, page_for(researcher)
    status, summaries = page.locator("#status"), page.locator(".summary")

    def answer():
        expect(status).to_contain_text("No worker is running")
        run_jobs()
        expect(status).to_contain_text("Done")

    page.goto(echo.run.version.get_absolute_url())
    tab(page, "Compare")
    page.wait_for_url("**/compare/")
    page.get_by_label("Entity A").fill("hotel a1")
    expect(page.locator("#found-a option")).to_have_text(["Hotel a1 (Oslo)"])
    page.get_by_label("Entity B").fill("b2")
    page.keyboard.press("Enter")
    answer()
    expect(summaries).to_contain_text(["staff at a1", "Gamma 0.4", "staff at b2"])

    slider = page.get_by_role("slider", name="Delta")
    slider.fill("0.5")
    expect(page.get_by_role("spinbutton", name="Delta")).to_have_value("0.5")
    expect(status).to_contain_text("No worker is running")
    expect(summaries.first).to_contain_text("Delta 0.2")
    answer()
    expect(summaries.first).to_contain_text("Delta 0.5")
    expect(slider).to_be_focused()

    click(page, "Swap")
    page.get_by_role("button", name="Cancel").focus()
    answer()
    expect(page.get_by_role("button", name="Summarize")).to_be_focused()
    expect(page.get_by_label("Entity A")).to_have_value("b2")
    summaries.first.get_by_text("The pool was warm.").hover()
    expect(page.locator("#sources .is-lit")).to_have_text(["The pool was warm."])

    plain = page_for(researcher, java_script_enabled=False, viewport={"width": 400, "height": 800})
    plain.goto(page.url)
    expect(plain.locator(".summary").first).to_contain_text("staff at b2")
    expect(plain.get_by_role("slider")).to_have_count(0)
    assert plain.evaluate("document.documentElement.scrollWidth") == 400
    assert asking.jobs_of(project).count() == 3
