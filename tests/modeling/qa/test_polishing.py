"""The cases are model-written."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling.qa.polishing import changes, review_summary
from perf.checks import polishing_rates
from perf.rewrites import load

PIECES = [
    "This headset has a six-foot cord.",
    "This headset works with the Xbox 360.",
    "This headset comes in red and blue.",
]


def test_changes_read_as_removed_then_added():
    assert changes("The cord is very long.", "The cable is very long. It coils.") == [
        ("kept", "The "),
        ("removed", "cord "),
        ("added", "cable "),
        ("kept", "is very long. "),
        ("added", "It coils."),
    ]


def test_a_chance_word_does_not_cut_up_a_new_sentence():
    assert changes("Batteries fill the case.", "Nobody likes the colour.") == [
        ("removed", "Batteries fill the case. "),
        ("added", "Nobody likes the colour."),
    ]


def test_spacing_is_no_change():
    assert changes("It  is\nso.", "It is so.") == [("kept", "It is so.")]


TEXTS = st.lists(st.sampled_from(["the", "cord", "is", "long.", " ", " ", "\n"])).map(" ".join)


@given(TEXTS.map(str.strip), TEXTS.map(str.strip))
def test_changes_hold_both_texts_and_never_join_words(raw, summary):
    runs = changes(raw, summary)
    assert "".join(text for kind, text in runs if kind != "removed") == summary
    assert "".join(text for kind, text in runs if kind != "added").split() == raw.split()
    shown = "".join(text for _, text in runs)
    assert shown.split() == [word for _, text in runs for word in text.split()]


def test_a_faithful_summary_raises_no_concern():
    summary = "Sold in blue or red, it suits the Xbox 360. Its cord is six feet long."
    assert review_summary(PIECES, summary) == []


def test_a_dropped_piece_is_named_though_the_item_is_still_mentioned():
    [concern] = review_summary(PIECES, f"{PIECES[0]} {PIECES[2]}")
    assert (concern.code, concern.piece) == ("dropped", 1)
    assert "works with the Xbox 360" in concern.message


def test_merging_two_pieces_that_say_the_same_drops_neither():
    pieces = [*PIECES, "The Xbox 360 works with this headset."]
    assert review_summary(pieces, " ".join(PIECES)) == []


def test_a_repeated_sentence_is_quoted_beside_the_first():
    [concern] = review_summary(PIECES, " ".join([*PIECES, "The Xbox 360 works with the headset."]))
    assert (concern.code, concern.piece) == ("repeated", None)
    assert "“This headset works with the Xbox 360” and “The Xbox 360 works" in concern.message


@pytest.mark.parametrize(
    "summary",
    [
        "The headset works with the Xbox. The headset works with the Wii.",
        "The rubber floor mat fits a 2012 Civic. The rubber floor mat fits a 2015 Civic.",
        "The headset works with the Xbox. The headset does not work with the Xbox One.",
        "It is good. The sound is good on long flights.",
        "It is. It is.",
        "The game comes with a belt. A manual is included with the game.",
        "The belt is included. The belt fits a waist of 40 inches.",
    ],
)
def test_like_sentences_with_different_points_are_no_repeat(summary):
    assert review_summary([], summary) == []


@pytest.mark.parametrize(
    "again",
    ["The belt is included.", "This game includes the belt.", "A fitness belt is in the box."],
)
def test_a_short_sentence_that_adds_nothing_is_a_repeat(again):
    [concern] = review_summary([], f"The game comes with a Zumba fitness belt. {again}")
    assert concern.code == "repeated"


def test_a_summary_of_one_sentence_over_and_over_gives_a_short_list():
    assert len(review_summary([], "The cord is long. " * 1000)) == 10


def test_rates_on_coqasums_summaries(shared):
    rates = polishing_rates(load(shared / "coqasum/qa_summary_filtered_val.json"), seed=0)
    assert rates["pieces_called_dropped_percent"] < 25
    assert rates["summaries_called_repeating_percent"] < 12
    assert rates["deleted_pieces_caught_percent"] > 80
    assert rates["restated_sentences_caught_percent"] > 45
