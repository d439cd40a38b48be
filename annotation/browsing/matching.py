"""Looking for words in a task's texts. It is done here, since no two databases do it alike."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

# Payloads and answers keep ids, settings and standing advice under these keys.
NOT_TEXT = {"id", "key", "source", "words", "part", "kind", "checks", "choices", "help", "faults"}
ACCENTS = re.compile("[\u0300-\u036f]")
TERM = re.compile(r'["“”]([^"“”]+)["“”]|([^\s"“”]+)')
WORDS_BEFORE, WORDS_SHOWN, LONGEST_WORD = 8, 30, 200

Excerpt = list[tuple[str, bool]]  # words, each with whether it was looked for


def fold(text: str) -> str:
    """Drop what a person who types a search does not tell apart: case, accents and ligatures."""
    if text.isascii():
        return text.lower()
    return ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()).replace("’", "'")


def texts_in(value: Any) -> list[str]:
    """Return the texts of a payload or an answer."""
    found: list[str] = []
    _collect([value], found)
    return found


def _collect(values: Iterable[Any], found: list[str]) -> None:
    for value in values:
        if type(value) is str:
            found.append(value)
        elif type(value) is list:
            _collect(value, found)
        elif type(value) is dict:
            _collect([inner for key, inner in value.items() if key not in NOT_TEXT], found)


@dataclass(frozen=True)
class Search:
    terms: list[str]  # folded words, and phrases that were in quotes

    @classmethod
    def of(cls, typed: str) -> "Search":
        terms = (" ".join(fold(phrase or word).split()) for phrase, word in TERM.findall(typed))
        return cls([term for term in terms if term])

    def matches(self, texts: list[str]) -> bool:
        """Every term must be in one of the texts."""
        whole = "\0".join(map(fold, texts))
        if any(" " in term for term in self.terms):
            whole = " ".join(whole.split())
        return all(term in whole for term in self.terms)

    def excerpt(self, texts: list[str]) -> Excerpt:
        """Return the words around a match, from the longest text that has the most terms."""
        best = max(texts, key=lambda text: (sum(t in fold(text) for t in self.terms), len(text)))
        wanted = " ".join(self.terms).split()
        words = [(word, any(part in fold(word) for part in wanted)) for word in best.split()]
        found = next((at for at, (_, is_wanted) in enumerate(words) if is_wanted), None)
        if found is None:
            return []
        first = max(found - WORDS_BEFORE, 0)
        shown = [(word[:LONGEST_WORD], mark) for word, mark in words[first:][:WORDS_SHOWN]]
        gap = [("…", False)]
        return gap * (first > 0) + shown + gap * (first + WORDS_SHOWN < len(words))
