import csv
from decimal import Decimal

import pytest

from annotation.crowd import identity
from annotation.dashboard import costs, payouts, sheets
from annotation.dashboard.earnings import account_of
from modeling.errors import InputError


@pytest.fixture
def sheet(lead, annotator, book, price):
    price("0.10")
    book(annotator, done=30, seconds=1800)
    return payouts.draw_up(lead)


def read(payout):
    content = sheets.as_csv(payout).content
    assert content.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(content.decode("utf-8-sig").splitlines()))


def test_what_is_recorded_is_what_was_downloaded(lead, annotator, sheet, book):
    downloaded = read(sheet)
    book(annotator, done=5)
    assert payouts.draw_up(lead) == sheet
    for _ in range(2):
        payouts.settle(lead, sheet, "paid")
    assert read(sheet) == downloaded
    (row,) = read(payouts.draw_up(lead))
    shown = [row[name] for name in ("tasks", "hours", "earned", "paid", "owed")]
    assert shown == ["35", "0.50", "3.50", "3.00", "0.50"]
    assert lead.project.log.filter(summary__contains="Recorded the payment").count() == 1


def test_undoing_a_payout_never_pays_work_twice(lead, annotator, sheet):
    for state, owed in (("paid", 0), ("cancelled", 3), ("paid", 0), ("cancelled", 3)):
        payouts.settle(lead, sheet, state)
        assert account_of(annotator).owed == owed
    payouts.draw_up(lead)
    with pytest.raises(InputError, match="sheet 2 took its place"):
        payouts.settle(lead, sheet, "paid")


def test_what_is_paid_keeps_its_amount_fee_and_currency(lead, annotator, sheet, price, terms):
    payouts.settle(lead, sheet, "paid")
    terms(fee="30"), price("0.05", reprice=True)
    account = account_of(annotator)
    assert (account.owed, account.overpaid) == (0, Decimal("1.50"))
    assert costs.of(lead.project)[1].so_far == 3
    with pytest.raises(InputError, match="Nobody is owed"):
        payouts.draw_up(lead)
    with pytest.raises(InputError, match="is in USD"):
        terms("GBP")


def test_names_stay_text_and_prolific_gets_its_own_workers(project, lead, join, book, price):
    price("1.25")
    known = {"-2+3": ("prolific", "12e345"), "@ann": ("mturk", "007"), "zoë": ("prolific", "5f8a")}
    for name, (platform, platform_id) in known.items():
        member = join(name)
        project.workers.create(member=member, platform=platform, platform_id=platform_id)
        book(member, done=1000)
    sheet = payouts.draw_up(lead)
    names = [(row["username"], row["platform_id"]) for row in read(sheet)]
    assert names == [("'-2+3", "'12e345"), ("'@ann", "'007"), ("zoë", "5f8a")]
    assert sheets.as_prolific_bonuses(sheet).text == "12e345,1250.00\n5f8a,1250.00"
    identity.forget(member)
    assert sheets.as_prolific_bonuses(sheet).text == "12e345,1250.00"
