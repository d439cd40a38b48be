from hypothesis import given
from hypothesis import strategies as st

from modeling.metrics.tokens import split, stems


def test_words_are_runs_of_letters_and_digits():
    assert split("It isn't 3.5_mm — CAFE\u0301!") == ["it", "isn", "t", "3", "5", "mm", "café"]
    assert split("पूल गर्म, USB接口") == ["पूल", "गर्म", "usb", "接", "口"]


@given(st.text(st.characters(codec="ascii")))
def test_the_short_cut_for_ascii_changes_nothing(text):
    assert split(text) == split(f"{text} …")


def test_only_words_over_three_letters_are_stemmed():
    assert stems("Was has days uses dying") == ["was", "has", "day", "use", "die"]
