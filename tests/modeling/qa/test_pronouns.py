import pytest

from modeling.qa.pronouns import first_person, has_first_person


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("I like it, and so does my son.", ["I", "my"]),
        ("i'm sure that we’ve got ours", ["i'm", "we’ve", "ours"]),
        ("im happy with mine", ["im", "mine"]),
        ("It works for me.It may for you.", ["me"]),
        ("Write to us.", ["us"]),
        ("IT WORKED FOR US", ["US"]),
        ("It is the size I ordered.", ["I"]),
        ("It is the type I use.", ["I"]),
        ("It is good-I think.", ["I"]),
        ("Yes-I have one.", ["I"]),
        ("The seller sent 2 to us", ["us"]),
    ],
)
def test_pronouns_are_found_as_written(text, found):
    assert first_person(text) == found
    assert has_first_person(text)


@pytest.mark.parametrize(
    "text",
    [
        "It takes a Type I card.",
        "Type I is the thinner card.",
        "The game is set in World War I.",
        "It holds Diablo I and II.",
        "The plug fits US outlets.",
        "It is sold in the us only.",
        "You can lay a land mine.",
        "It runs Mine Craft.",
        "It fits an i-pod or an I phone, i.e. most players.",
        "The I/O panel has a DVI-I port.",
        "It runs on Windows ME and a Core i7.",
        "See http://example.com/us/my-help for more.",
        "The time to determine the menu is minimal.",
        "",
    ],
)
def test_names_nouns_and_numerals_are_not_pronouns(text):
    assert first_person(text) == []
    assert not has_first_person(text)
