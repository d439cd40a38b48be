from decimal import Decimal

import pytest

from annotation.dashboard import rates
from annotation.engine import rejecting, stopping
from annotation.models import Assignment, Desk, Member, Project, Slot, Visit
from annotation.quality import practice
from modeling.errors import InputError
from tests.fixtures.crowd import SANDBOX, Browser
from tests.fixtures.work import check_tallies

CODES = ("ALLDONE1", "SCREENED2")


def codes_in(page):
    return [code for code in CODES if code in page.text]


def test_no_page_holds_a_code_before_the_quota_is_reached(new_link):
    browser = Browser()
    pages = [browser.open(link := new_link(), "p1"), browser.enter(link, "p1").work(1).page]
    pages += [browser.go(browser.prefix + p) for p in ("/projects/hotels/work/label/", "/finish/")]
    pages.append(browser.send(expected="completed"))
    assert [(page.status_code, codes_in(page)) for page in pages] == [(200, [])] * 5
    page = browser.work(1).finish()
    assert 'href="https://app.prolific.com/submissions/complete?cc=ALLDONE1"' in page.text
    assert codes_in(page) == ["ALLDONE1"]
    assert browser.api("claim/").status_code == 403
    check_tallies()


def test_a_hit_ends_with_a_form_to_mturk(new_link):
    browser = Browser().enter(new_link("mturk"), "A1").work(2)
    assert f'action="{SANDBOX}/mturk/externalSubmit"' in browser.finish().text
    sent = {"assignmentId": "B1-A1", "outcome": "completed", "tasks": "2", "code": "ALLDONE1"}
    assert browser.form.items() >= sent.items()


def test_a_stop_screens_out_and_no_other_link_escapes_it(new_link):
    browser = Browser().enter(new_link(), "p1").work(1)
    stopping.stop(Member.objects.get(worker__isnull=False), "Too fast.")
    page = browser.finish()
    assert (codes_in(page), "You are paid for what you did" in page.text) == (["SCREENED2"], True)
    assert browser.open(new_link(), "p1", "B2").status_code == 409


def test_failed_practice_screens_out(new_link):
    browser = Browser().enter(new_link(), "p1")
    Desk.objects.update(practice=Desk.Practice.FAILED)
    assert codes_in(browser.finish()) == ["SCREENED2"]


def test_running_out_of_work_completes_but_skipping_it_all_does_not(new_link):
    link = new_link(tasks_each=10)
    skipper = Browser().enter(link, "p1")
    while task := skipper.claim()["task"]:
        skipper.api(f"tasks/{task['id']}/skip/")
    assert codes_in(skipper.finish()) == []
    assert codes_in(Browser().enter(link, "p2").work(4).finish()) == ["ALLDONE1"]


def test_a_promised_code_is_not_lost_if_work_comes_back_meanwhile(new_link):
    browser = Browser().enter(new_link(), "p1").work(1)
    Project.objects.update(state="paused")
    assert "paused. You need not wait" in browser.go(f"{browser.prefix}/finish/").text
    Project.objects.update(state="running")
    assert "Leave before the end?" in browser.send().text
    assert Visit.objects.get().is_working


def test_leaving_early_gives_the_task_back_and_can_be_undone(new_link):
    browser = Browser().enter(new_link(), "p1").work(1)
    assert Slot.objects.filter(state=Slot.State.LEASED).count() == 1
    assert codes_in(browser.finish()) == []
    assert not Slot.objects.filter(state=Slot.State.LEASED).exists()
    assert "1 of 2 tasks done" in browser.send(carry_on="yes").text
    assert codes_in(browser.work(1).finish()) == ["ALLDONE1"]
    check_tallies()


def test_a_screened_out_worker_carries_on_only_once_the_lead_lets_them(new_link, labelling):
    link = new_link(places=1)
    browser = Browser().enter(link, "p1")
    Desk.objects.update(practice=Desk.Practice.FAILED)
    page = browser.finish()
    assert ("did not pass the practice" in page.text, "Carry on" in page.text) == (True, False)
    assert codes_in(browser.send(carry_on="yes")) == ["SCREENED2"]

    other = Browser().enter(link, "p2")
    practice.let_pass(browser.visit.worker.member, labelling)
    assert codes_in(browser.send(carry_on="yes")) == ["SCREENED2"]  # The place is taken.
    other.finish()
    assert "Carry on" in browser.finish().text
    browser.send(carry_on="yes")
    assert codes_in(browser.work(1).go(f"{browser.prefix}/finish/")) == []
    assert codes_in(browser.work(1).finish()) == ["ALLDONE1"]


def test_work_is_not_sent_back_to_a_worker_who_has_gone(new_link):
    browser = Browser().enter(new_link(), "p1").work(2)
    first, second = Assignment.objects.order_by("pk")
    rejecting.send_back(first, "Again, please.")
    browser.finish()
    with pytest.raises(InputError, match="visit has ended"):
        rejecting.send_back(second, "Again, please.")
    assert not Slot.objects.filter(state=Slot.State.LEASED).exists()
    check_tallies()


def test_a_worker_sees_their_earnings_once_there_is_a_rate(new_link, labelling, lead):
    browser = Browser().enter(new_link(), "p1").work(1)
    assert "Your pay" not in browser.go(f"{browser.prefix}/visit/").text
    rates.set_rate(lead, labelling, amount=Decimal("0.35"), basis="task")
    assert "$0.35" in browser.go(f"{browser.prefix}/visit/").text
    assert "$0.70" in browser.work(1).finish().text
