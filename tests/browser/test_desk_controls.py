"""Practice, changing guidelines, and what the desk records, in Chromium."""

from datetime import timedelta

import pytest
from django.db.models import F
from playwright.sync_api import expect

from annotation.engine import rejecting, stopping
from annotation.models import Assignment, Response, Task
from annotation.quality import guidelines
from tests.annotation.api.test_work_controls import copy
from tests.browser.test_desk import CHOSEN, expect_done, open_desk, press
from tests.fixtures.work import labels, set_overlap, work_through

pytestmark = pytest.mark.django_db(transaction=True)


def test_practice_then_new_guidelines_checks_and_a_comment(
    labelling, annotator, lead, new_pair, page_for
):
    new_pair(), new_pair()
    tasks = list(labelling.tasks.order_by("pk"))
    copy(tasks[3], Task.State.PRACTICE, explanation="Both <i>praise</i> the staff.")
    page = open_desk(page_for(annotator), "label")
    expect(page.locator("#practice")).to_contain_text("Practice 1 of 1")
    expect(page.locator("#skip")).to_be_hidden()
    press(page, "1", "Enter")
    expect(page.locator("#round")).to_contain_text("You passed")
    page.reload()
    expect(page.locator("#marks")).to_contain_text("Both <i>praise</i> the staff.")
    press(page, "2")
    expect(page.locator(CHOSEN)).to_have_value("common")
    press(page, "Enter")
    expect(page.locator("#practice")).to_be_hidden()

    # The first check changes the task's number, while a draft of it is on this device only.
    page.route("**/draft/", lambda route: route.fulfill(status=200, body="lost"))
    press(page, "1")
    expect(page.locator("#saved")).to_contain_text("on this device only")
    copy(tasks[2], Task.State.GOLD)
    annotator.desks.update(next_check=100)
    before = page.url
    page.reload()
    expect(page).not_to_have_url(before)
    expect(page.locator(CHOSEN)).to_have_count(1)
    expect(page.locator("#context")).to_be_hidden()
    page.unroute("**/draft/")

    guidelines.revise(labelling, "Mind the **porter**.", lead)
    press(page, "1", "Enter")
    expect(page.get_by_text("The guidelines have changed")).to_be_visible()
    expect(page.locator("#guidelines-text strong")).to_have_text("porter")
    rejecting.send_back(tasks[0].assignments.get(), "Read row 2 again.")
    press(page, "Escape", "1", "Enter")
    expect(page.locator("#comment")).to_have_text("Read row 2 again.")
    versions = Response.objects.order_by("pk").values_list("guidelines_version", flat=True)
    assert list(versions) == [1, 1, 2]


def test_active_time_and_pasting_are_recorded(labelling, writing, annotator, new_pair, page_for):
    set_overlap(labelling, 1)
    new_pair()
    work_through(annotator, labelling, labels)
    page = page_for(annotator, permissions=["clipboard-read", "clipboard-write"])
    page.clock.install(time=0)
    page.clock.pause_at(1000)
    box = open_desk(page, "write").locator("textarea:visible")
    Assignment.objects.update(handed_at=F("handed_at") - timedelta(hours=1))

    def paste(text):
        page.evaluate("text => navigator.clipboard.writeText(text)", text)
        press(page, "Control+v")

    paste("Deleted again.")
    press(page, "Control+a", "Delete")
    page.keyboard.type("abc def ")
    press(page, "Control+a", "Control+x", "Control+v")  # their own words
    paste("UVWX")
    press(page, "Control+a", "Delete", "Control+z", "End")  # Undoing must not wash a paste clean.
    page.clock.fast_forward(600_000)  # They walk away, and only a minute counts.
    page.reload()
    expect(box).to_have_count(1)
    page.clock.fast_forward(20_000)
    page.keyboard.type("Good toast.")
    press(page, "Control+Enter", "Control+Enter")
    expect_done(page, 1)
    response = Response.objects.latest("pk")
    assert list(response.data["texts"].values()) == ["abc def UVWX", "Good toast."]
    assert (response.seconds, response.pasted) == (80, 0.2)

    press(page, "b")
    page.get_by_role("button", name="Food").click()
    press(page, "End")
    page.keyboard.insert_text(" Fresh, hot and crisply!")
    press(page, "Control+Enter", "Control+Enter")
    expect(page.locator("#idle")).to_be_visible()
    assert Response.objects.latest("pk").pasted == 0.1


def test_submit_keeps_its_place_on_a_phone_and_a_late_answer_can_count(
    labelling, annotator, new_pair, page_for
):
    new_pair()
    page = open_desk(page_for(annotator, viewport={"width": 400, "height": 600}), "label")
    place = page.locator("#submit").bounding_box()
    press(page, "1", "1")
    expect(page.locator("#saved")).to_have_text("Draft saved")
    assert page.locator("#submit").bounding_box() == place

    # An answer that came during a stop can be made to count afterwards.
    stopping.stop(annotator, "By mistake.")
    press(page, "Enter")
    expect(page.locator("#idle-title")).to_have_text("Your work has been stopped")
    stopping.resume(annotator)
    page.reload()
    expect(page.locator("#context")).to_contain_text("Submit it again to make it count")
    expect(page.locator("#resume")).to_be_hidden()
