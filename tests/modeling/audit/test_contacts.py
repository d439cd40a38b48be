from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling.audit.contact_patterns import find, masked
from modeling.examples import Passage, Rewrite, Source
from tests.modeling.audit.samples import finding, product, prose

ADDRESS = "ann.lee+shop@mail.example.org"


@pytest.mark.parametrize(
    "address",
    [
        ADDRESS,
        "ANN@EXAMPLE.COM",
        "анна@пример.рф",
        "ann [at] example [dot] org",
        "ann at ex dot com",
    ],
)
def test_addresses(address):
    assert masked(f"Write: {address}.") == "Write: [e-mail address]."


@pytest.mark.parametrize(
    "number",
    [
        *("415-555-0134", "(415) 555-0134", "415.555.0134", "1 415 555 0134", "18005550134"),
        *("+44 20 7946 0958", "+14155550134", "+49 (0)30 5550134", "020 7946 0958"),
        *("07700 900123", "01 99 00 12 34", "1-800-EXAMPLE", "1-800-555 HELP"),
    ],
)
def test_numbers_known_by_their_shape(number):
    assert masked(f"Try {number}, or not.") == "Try [phone number], or not."


@pytest.mark.parametrize("text", ["Call us on 4155550134", "tel: 555-0134", "415-555-0134Fax"])
def test_numbers_known_by_the_words_around_them(text):
    assert [contact.kind for contact in find(text)] == ["phone number"]


@pytest.mark.parametrize(
    "text",
    [
        "The model number is 415-555-0134, part # 910-002764, UPC 0 12345 67890 5.",
        "It is 1920 x 1080 at 60Hz@1080p.It takes 100-240 V and 300 600 1200dpi.",
        "Sold in 250-500-1000 packs, with 256 512 1024 MB or 720 960 1080 lines.",
        "It costs $1,299.99, or 1 299 000 yen, or 2 @ 19.99.",
        "I called on 2014-03-12. We called 12.03.2014. The phone fits 2010-2014 cars.",
        "Call between 9.00 - 17.00. Call of Duty sold 25000000 copies.",
        "See example.com/182-983-8383-2767566?qid=1408807574 or 192.168.100.1234.",
        "ISBN 978-0-306-40615-7. Version 10.0.19041.1234. Look at the dot on top.",
    ],
)
def test_models_sizes_prices_and_dates_are_left_alone(text):
    assert find(text) == []


@given(st.lists(st.sampled_from([ADDRESS, "415-555-0134", "call", "12", "at", "né"])))
def test_masking_leaves_nothing_to_find(pieces):
    hidden = masked("; ".join(pieces))
    assert "@" not in hidden
    assert "555" not in hidden


def test_every_published_text_is_read_and_no_excerpt_shows_the_details():
    text = f"{prose(1, 40)} {ADDRESS} {prose(2, 40)}\0"
    rewrite = Rewrite(f"3 {text}", 0, False, "member-001")
    passage = Passage(ADDRESS, f"2 {text}", f"1 {text}", rewrites=(rewrite,))
    example = product(1, references=[f"5 {text}"], raw_summary=f"4 {text}")
    example = replace(example, sources=(Source("1", "Toy 415-555-0134", "", (passage,)),))
    found = finding("contacts", [example, product(2)])
    assert found.sentence == "Found 6 e-mail addresses and 1 phone number in 1 of 2 examples."
    assert [case.note for case in found.cases] == [
        *("name", "question of QA pair 1", "QA pair 1", "rewrite of QA pair 1"),
        *("raw summary", "reference 1", "ids"),
    ]
    assert all("[e-mail address]" in case.excerpt for case in found.cases[1:])
    assert not any(secret in repr(found) for secret in ("ann.lee", "0134", "\\x00"))


def test_a_question_counts_once_however_many_answers_it_has():
    example = product(1, [(f"Is {ADDRESS} right?", answer) for answer in ("Yes", "No")])
    assert finding("contacts", [example]).count == 1
