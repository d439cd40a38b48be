"""The same text in two splits."""

from collections.abc import Iterator

from modeling.audit import texts
from modeling.audit.findings import MOST_CASES, Case, Finding, Place, Verdict, excerpt
from modeling.examples import Example
from modeling.formats.names import counted

# People write shorter texts alike by chance: "Yes, it works with the Xbox One."
FEWEST_WORDS = 12
_ADVICE = (
    "A model can learn such a text in training and be rewarded for it in a test. "
    "Remove one of the examples that share it, then freeze again."
)


class Duplicates:
    def __init__(self) -> None:
        self._first_seen: dict[int, Place] = {}  # by hash, so that no text is kept
        self._repeated: set[int] = set()
        self._examples: set[Place] = set()
        self._splits: set[str] = set()
        self._cases: dict[tuple[Place, Place], Case] = {}

    def add(self, example: Example) -> None:
        if not example.split:
            return
        self._splits.add(example.split)
        here = Place.of(example)
        for where, text, key in _long_texts(example):
            there = self._first_seen.setdefault(key, here)
            if there.split != here.split:
                self._repeated.add(key)
                self._examples |= {here, there}
                if len(self._cases) < MOST_CASES and (here, there) not in self._cases:
                    self._cases[here, there] = Case(here, where, excerpt(text), also_in=there)

    def finding(self) -> Finding:
        check = ("duplicates", "Duplicate text across splits")
        if len(self._splits) < 2:
            return Finding(*check, Verdict.UNKNOWN, "This check needs examples in two splits.")
        compared = f"{counted(len(self._first_seen), 'text')} of {FEWEST_WORDS} words or more"
        if not (count := len(self._repeated)):
            sentence = f"Of {compared}, none is in more than one split."
            return Finding(*check, Verdict.FINE, sentence, count=0)
        sentence = (
            f"Of {compared}, {count:,} {'is' if count == 1 else 'are'} in more than one split, "
            f"which touches {len(self._examples):,} examples."
        )
        cases = tuple(self._cases.values())
        return Finding(*check, Verdict.PROBLEM, sentence, _ADVICE, cases, count=count)


def _long_texts(example: Example) -> Iterator[tuple[str, str, int]]:
    for where, passage in texts.passages(example):
        # A short answer still counts when it comes with the same question.
        if (key := _key(passage.text)) is not None:
            yield where, passage.text, key
        elif (key := _key(both := f"{passage.question} {passage.text}")) is not None:
            yield where, both, key
    for where, _, text in texts.references(example):
        if (key := _key(text)) is not None:
            yield where, text, key


def _key(text: str) -> int | None:
    words = texts.normalised(text)
    return hash(words) if words.count(" ") + 1 >= FEWEST_WORDS else None
