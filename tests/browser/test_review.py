"""Working through the queue of ties by keyboard alone, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.browser.axe import violations
from tests.fixtures.work import labels, set_overlap, work_through

pytestmark = pytest.mark.django_db(transaction=True)


def test_ties_are_settled_and_unsettled_by_keyboard(labelling, lead, team, new_pair, page_for):
    set_overlap(labelling, 2)
    new_pair()
    work_through(team[0], labelling, labels)
    work_through(team[1], labelling, lambda task: labels(task, "contrastive"))
    first, second = labelling.tasks.order_by("pk")
    page = page_for(lead)

    def press(*keys, lands_on):
        with page.expect_navigation():
            for key in keys:
                page.keyboard.press(key)
        expect(page.locator("h1")).to_have_text(str(lands_on))

    page.goto("/projects/hotels/review/")
    press("s", lands_on=first)
    expect(page.get_by_role("radio").first).to_be_focused()
    press("Space", "Tab", "ArrowRight", "a", lands_on=second)
    first.refresh_from_db()
    assert list(first.result["labels"].values()) == ["common", "contrastive"]
    assert violations(page) == []
    press("u", lands_on=first)
    expect(page.get_by_role("button", name="Settle the tie")).to_be_visible()
