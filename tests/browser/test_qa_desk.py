"""The three screens of the QA workflow, in Chromium."""

import pytest
from playwright.sync_api import expect

from annotation.models import Response
from annotation.quality import practice
from tests.browser.steps import begin
from tests.fixtures.qa_work import good_rewrite
from tests.fixtures.work import set_overlap, work_through

pytestmark = pytest.mark.django_db(transaction=True)


def open_stage(page, name):
    page.goto("/projects/shop/work/")
    begin(page, name)
    return page


def test_checks_run_while_typing_and_can_be_submitted_past(qa, kettle, page_for):
    page = open_stage(page_for(qa.people[0]), "rewriting")
    page.wait_for_function("() => getSelection().anchorNode?.querySelector?.(':scope > textarea')")
    page.keyboard.type("Yes, I measured <b>7</b> feet.")
    expect(page.locator("[data-check=first_person]")).to_contain_text("Take out “I”")
    expect(page.locator("[data-check=question]")).to_have_class("is-passed")
    expect(page.locator("#submit")).to_contain_text("Submit anyway")
    page.keyboard.press("Enter")
    expect(page.locator("#count")).to_contain_text("1 done")
    for key in ("Tab", "Space", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#count")).to_contain_text("2 done")
    first, second = (response.data for response in Response.objects.order_by("pk"))
    assert (first["text"], second) == ("Yes, I measured <b>7</b> feet.", {"unusable": True})


def test_a_writer_sees_changes_and_warnings_then_questions_are_matched(qa, kettle, page_for):
    for member in qa.people[:3]:
        work_through(member, qa.rewriting, good_rewrite)
    set_overlap(qa.matching, 1)
    page = open_stage(page_for(qa.writer), "summary writing")
    expect(page.locator("[data-changes]")).to_have_text("Nothing yet.")
    page.get_by_label("Your summary").fill("The kettle has a solid steel lid. " * 2)
    expect(page.locator("[data-changes] del").first).to_be_visible()
    expect(page.locator("[data-concerns] li")).to_have_count(2)
    expect(page.locator("[data-piece]", has_text="handle").get_by_text("Missing?")).to_be_visible()
    page.keyboard.press("Control+Enter")
    expect(page.locator("#count")).to_contain_text("1 done")

    open_stage(page, "question matching")
    expect(page.locator("#task")).to_contain_text("The kettle has a solid steel lid.")
    page.keyboard.type("12\n")
    expect(page.get_by_role("heading", name="All done")).to_be_visible()
    kettle.refresh_from_db()
    assert [p["origin"] for p in kettle.extras["passages"]].count("similar_question") == 2


def test_practice_feedback_is_in_view_on_a_phone(qa, kettle, page_for):
    practice.turn_on(qa.rewriting)
    phone = page_for(qa.people[0], viewport={"width": 400, "height": 600})
    page = open_stage(phone, "rewriting")
    page.get_by_label("Your rewrite").fill("The kettle is good.")
    page.keyboard.press("Enter")
    expect(page.locator("#marks-title")).to_be_in_viewport()
