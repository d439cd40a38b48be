import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.browsing.matching import Search, texts_in


@pytest.mark.parametrize(
    ("typed", "text", "is_found"),
    [
        ("ZÜRICH", "zu\u0308rich", True),
        ("zurich strasse", "Straße in Zürich", True),
        ("ΟΔΟΣ", "οδός", True),
        ("早餐", "早餐很好", True),
        ("don't", "Don’t go", True),
        ("100%", "100 beds", False),
        ("a_c", "abc", False),
        ('"kind staff"', "Kind\n staff", True),
        ('"kind staff"', "The staff were kind", False),
    ],
)
def test_what_counts_as_a_match(typed, text, is_found):
    assert Search.of(typed).matches([text]) == is_found


def test_words_can_be_in_different_texts_but_a_phrase_cannot():
    assert Search.of("kind staff").matches(["kind", "staff"])
    assert not Search.of('"kind staff"').matches(["kind", "staff"])


def test_keys_and_ids_are_not_text():
    payload = {"rows": [{"id": "7", "text": "Nice.", "source": "1/0-5"}], "limit": 3}
    assert texts_in(payload) == ["Nice."]


@given(st.text(min_size=1), st.text(), st.text())
def test_a_text_is_found_by_any_run_of_its_words(run, before, after):
    assert Search.of(run).matches([f"{before} {run} {after}"])


def test_an_excerpt_is_cut_around_the_match():
    text = " ".join(["filler"] * 50 + ["Café!"] + ["filler"] * 50)
    excerpt = Search.of("cafe").excerpt(["Other", text])
    assert [word for word, is_wanted in excerpt if is_wanted] == ["Café!"]
    assert (excerpt[0][0], excerpt[-1][0], len(excerpt)) == ("…", "…", 32)
