from hypothesis import given
from hypothesis import strategies as st

from modeling.keywords import key_words
from modeling.text import sentence_spans, sentences

PIECES = [
    "Good",
    "room",
    "Dr.",
    "3.5",
    "😀",
    "é",
    "好。",
    ".",
    "!",
    "...",
    '"',
    "(",
    ")",
    " ",
    "\n\n",
]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_sentences_are_in_order_and_lose_only_white_space(text):
    edges = [edge for span in sentence_spans(text) for edge in span]
    assert edges == sorted(edges)
    assert "".join("".join(sentences(text)).split()) == "".join(text.split())


def test_abbreviations_and_emoji_do_not_shift_sentences():
    assert sentences("Hi 😀 there.  Dr. Lee stayed.") == ["Hi 😀 there.", "Dr. Lee stayed."]


def test_key_words_favour_what_is_shared_or_what_is_not():
    own, other = ["The pool was warm.", "A warm welcome."], ["No pool."]
    assert key_words(own, other, shared=True) == ["pool", "warm", "welcome"]
    assert key_words(own, other, shared=False) == ["warm", "welcome", "pool"]
