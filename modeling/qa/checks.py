"""The checks on a rewrite of a QA pair. They give the live feedback and the score alike."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from rapidfuzz.distance import LCSseq

from modeling.qa.pronouns import first_person
from modeling.qa.terms import terms, tokens

CHECKS = {
    "copied": "In your own words",
    "yes_no": "No “yes” or “no” as an answer",
    "question": "A statement, not a question",
    "first_person": "No “I” or “we”",
    "bare_pronoun": "Names the item",
    "off_topic": "Says what was asked about",
    "changed_fact": "Keeps numbers, units and negations",
}


@dataclass(frozen=True)
class Fault:
    code: str
    message: str


def check_rewrite(question: str, answer: str, rewrite: str) -> list[Fault]:
    found = {
        "copied": copied_share(question, answer, rewrite) > 0.9,
        "yes_no": re.match(r"(?i)\W*(yes\b|no[,.!])", rewrite),
        "question": "?" in rewrite,
        "first_person": first_person(rewrite),
        "bare_pronoun": re.match(r"(?i)\W*(it|they)\b", rewrite),
        "off_topic": not terms(question).keys() & terms(rewrite).keys(),
    }
    return [Fault(code, CHECKS[code]) for code, fault in found.items() if fault]


def copied_share(question: str, answer: str, rewrite: str) -> float:
    written = tokens(rewrite)
    return LCSseq.similarity(tokens(f"{question} {answer}"), written) / max(len(written), 1)


def is_poor(faults: Sequence[Fault]) -> bool:
    return len(faults) >= 2
