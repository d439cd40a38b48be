"""The annotator's screen, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from annotation.models import Assignment, Response
from tests.fixtures.work import add_pair, labels, let_leases_expire, set_overlap, take, work_through

pytestmark = pytest.mark.django_db(transaction=True)
CHOSEN = ".choices :checked"


def open_desk(page, stage, *, first_visit=True):
    page.goto(f"/projects/hotels/work/{stage}/")
    if first_visit:
        page.get_by_role("button", name="Got it").click()
    expect(page.locator(".is-current")).to_be_visible()
    return page


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def expect_done(page, count):
    expect(page.locator("#count")).to_contain_text(f"{count} done")


def answers():
    return [list(r.data["labels"].values()) for r in Response.objects.order_by("pk")]


@pytest.fixture
def desk(project, annotator, page_for):
    a = ["The porter was slow.", "We loved 😀 the <b>kind</b> maids."]
    add_pair(project, {"staff": a}, {"staff": ["A rude cook.", "One maid sang."]})
    return open_desk(page_for(annotator), "label")


def test_labelling_by_keyboard_and_revising_by_the_back_button(desk):
    press(desk, "2", "Enter")
    expect(desk.get_by_role("alert")).to_have_text("One row still needs a label.")
    press(desk, "1", "Enter")
    expect_done(desk, 1)
    desk.go_back()
    expect(desk.locator("#context")).to_contain_text("revises your answer")
    press(desk, "1", "Enter")
    expect(desk.locator("#context")).to_be_hidden()
    press(desk, "2", "2", "Enter")
    expect(desk.get_by_role("heading", name="All done")).to_be_visible()
    assert answers() == [["contrastive", "common"], ["common", "common"], ["contrastive"] * 2]
    press(desk, "b")
    expect(desk.locator(CHOSEN)).to_have_count(2)


def test_words_group_sentences_and_labels_light_them_up(desk):
    first_of_each = desk.locator(".sentences li:first-child mark")
    press(desk, "ArrowDown", "g")
    expect(first_of_each).to_have_text(["maids", "maid"])
    press(desk, "Escape")
    expect(desk.locator(".sentences mark")).to_have_count(0)
    desk.get_by_text("One maid sang.").dblclick()
    expect(first_of_each).to_have_text(["maids", "maid"])

    sentence = desk.locator("li[data-id] .text").first
    expect(sentence).to_have_css("background-color", "rgba(0, 0, 0, 0)")
    desk.get_by_label("Common").first.hover()
    expect(sentence).not_to_have_css("background-color", "rgba(0, 0, 0, 0)")

    press(desk, "o")
    expect(desk.locator("#source-text")).to_contain_text("The porter was slow.")
    expect(desk.locator("#source-text mark")).to_have_text("We loved 😀 the <b>kind</b> maids.")


def test_a_draft_survives_a_reload_and_reaches_another_device(desk, annotator, page_for):
    press(desk, "1")
    desk.reload()
    expect(desk.locator(CHOSEN)).to_have_count(1)
    expect(desk.locator("#saved")).to_have_text("Draft saved")
    expect(open_desk(page_for(annotator), "label").locator(CHOSEN)).to_have_count(1)


def test_work_done_offline_is_delivered_once(desk, console_errors):
    desk.context.set_offline(True)
    press(desk, "1", "2")
    expect(desk.locator("#saved")).to_contain_text("Saved on this device only")
    press(desk, "Enter")
    expect(desk.get_by_role("alert")).to_contain_text("Trying again")
    desk.context.set_offline(False)
    expect_done(desk, 1)
    assert answers() == [["common", "contrastive"]]
    console_errors[:] = [error for error in console_errors if "DISCONNECTED" not in error]


def test_two_tabs_share_their_edits_and_submit_once(desk):
    other = open_desk(desk.context.new_page(), "label", first_visit=False)
    press(other, "1", "2")
    expect(desk.locator(CHOSEN)).to_have_count(2)
    for tab in (other, desk):
        press(tab, "Enter")
        expect_done(tab, 1)
    assert desk.url == other.url
    assert answers() == [["common", "contrastive"]]


def test_flagging_and_skipping(desk):
    press(desk, "f")
    desk.keyboard.type("A sentence is cut off.")
    desk.get_by_role("button", name="Send and skip").click()
    expect(desk.locator("#saved")).to_have_text("Flag sent")
    press(desk, "s")
    expect(desk.get_by_role("heading", name="Only tasks that you skipped")).to_be_visible()
    assert list(Assignment.objects.order_by("pk").values_list("state", "flag")) == [
        ("skipped", "A sentence is cut off."),
        ("skipped", ""),
    ]


def test_a_late_annotator_is_told_that_the_work_is_kept(desk, team, labelling):
    let_leases_expire()
    for member in team[:3]:
        take(member, labelling)
    press(desk, "1", "1")
    expect(desk.locator("#context")).to_contain_text("no longer held for you")
    press(desk, "Enter")
    expect(desk.locator("#context")).to_contain_text("kept but does not count")
    assert len(answers()) == 1


def test_writing_a_pair(labelling, writing, annotator, new_pair, page_for):
    set_overlap(labelling, 1), set_overlap(writing, 1)
    item = new_pair()
    work_through(annotator, labelling, labels)
    page = open_desk(page_for(annotator), "write")
    box, step = page.locator("textarea:visible"), page.locator("[aria-current=step]")

    box.fill("word " * 76)
    press(page, "Control+Enter")
    expect(page.get_by_text("1 word too many")).to_be_visible()
    expect(step).to_have_text("Staff: common")
    box.fill("")
    press(page, "Tab", "Space", "Escape", "1", "2", "Control+Enter")
    expect(step).to_have_text("Food: contrastive")
    page.keyboard.type("Guests say breakfast is fine.")
    expect(page.get_by_text("70 words left")).to_be_visible()

    page.reload()
    expect(step).to_have_text("Read through")
    expect(page.locator("[data-joined]")).to_have_text(
        [re.compile("breakfast is fine"), "Nothing.", "Nothing."]
    )
    press(page, "Control+Enter")
    expect_done(page, 1)
    item.refresh_from_db()
    assert item.references == {"a": ["Guests say breakfast is fine."], "b": [""], "common": [""]}
    assert list(Response.objects.latest("pk").data["marks"].values()) == [True, False]


def test_an_older_window_asks_before_it_replaces_newer_work(desk, annotator, page_for):
    phone = open_desk(page_for(annotator), "label")
    press(phone, "2", "2")
    expect(phone.locator("#saved")).to_have_text("Draft saved")
    press(desk, "1")
    desk.get_by_role("button", name="The newer work").click()
    expect(desk.locator(".choices [value=contrastive]:checked")).to_have_count(2)
    press(desk, "1")
    expect(desk.locator("#saved")).to_have_text("Draft saved")


def test_old_work_can_be_read_and_its_edits_discarded_without_taking_a_task(desk, labelling):
    url = desk.url
    press(desk, "1", "1", "Enter")
    expect_done(desk, 1)
    press(desk, "1", "1", "Enter")
    expect_done(desk, 2)
    add_pair(labelling.project, {"room": ["A bed."]}, {"room": ["A bath."]})
    desk.goto(url)
    expect(desk.locator(CHOSEN)).to_have_count(2)
    desk.on("dialog", lambda question: question.accept())
    press(desk, "2", "d")
    expect(desk.locator(".choices [value=common]:checked")).to_have_count(2)
    assert list(Assignment.objects.values_list("draft", flat=True)) == [None, None]
