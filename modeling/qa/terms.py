"""The words that say what a short text is about, in a form that can be compared."""

import re
from functools import lru_cache

from modeling.keywords import FUNCTION_WORDS

# Letters and digits part, so that "PS4" meets "ps 4" and "5in" meets "5 in".
_TOKEN = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+(?:'[^\W\d_]+)*")
_ENDING = re.compile(r"(?:ations?|ing|ied|ies|ed|ly|es|(?<!s)s|e|y)$")
_CHATTER = """
    a am an as at be by do he hi i if in is it me my no of ok on or so to up us we yes yeah yep
    yea yah yeap yup nah
    nope anyone anybody someone know tell please thanks thank hello wondering hope helps sure
    item items product products cannot dont doesnt isnt wont cant comes ones able
"""
_EMPTY = (FUNCTION_WORDS | frozenset(_CHATTER.split())) - {"made", "back"}
_STEM_LETTERS = 6


def tokens(text: str) -> list[str]:
    """Return a text's lower-cased words and numbers."""
    return _TOKEN.findall(text.lower().replace("’", "'"))


def terms(text: str) -> dict[str, str]:
    """Map the stem of each word that carries meaning to its first form in the text."""
    found: dict[str, str] = {}
    for token in tokens(text):
        if stem := term(token):
            found.setdefault(stem, token)
    return found


@lru_cache(maxsize=20_000)
def term(token: str) -> str:
    """Return a rough stem, which "fits" and "fitted" share, or "" for a word that says nothing."""
    word = token.partition("'")[0]
    if word[0].isdigit():
        return word.replace(",", "")
    if word in _EMPTY or token.endswith("n't") or (len(word) == 1 and word.isascii()):
        return ""
    stem = word if len(word) < 4 else word[:3] + _ENDING.sub("", word[3:])
    if len(stem) > 3 and stem[-1] == stem[-2]:
        stem = stem[:-1]
    return stem[:_STEM_LETTERS]


def excerpt(text: str, width: int = 60) -> str:
    """Return the start of a text on one line, to quote in a message."""
    line = " ".join(text.split())
    return line.rstrip(".") if len(line) <= width else f"{line[:width].rsplit(' ', 1)[0]}…"
