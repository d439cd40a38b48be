"""Amazon QA (Wan and McAuley 2016): a product with its questions a line, or one pair a line."""

import re
from collections.abc import Iterator
from typing import Any

from modeling.errors import InputError
from modeling.formats import fields
from modeling.formats.files import File
from modeling.formats.kinds import QA_PAIRS
from modeling.formats.names import pair_id, storable
from modeling.formats.objects import Objects, checked
from modeling.formats.records import Note, Question, Review, Skipped, Subject
from modeling.formats.reviews import NO_ANSWER, label, review_or_skip

KIND = QA_PAIRS
SCRAPED_TWICE = "It repeats the same person's answer to the same question"
NO_QUESTIONS = "The product has no questions"

_PAIR_KEYS = {"asin", "question", "answer"}
_OTHER_PAIR_KEYS = {"questionType", "answerType", "answerTime", "unixTime"}
_FILE_NAME = re.compile(r"(?:^|/)qa_(\w+)[^/]*$", re.IGNORECASE)


def matches(first: dict[str, Any]) -> bool:
    """Rows with other keys, such as a product's name, are a table: its columns can be chosen."""
    if "asin" in first and isinstance(first.get("questions"), list):
        return all("questionText" in q for q in first["questions"][:1] if isinstance(q, dict))
    return first.keys() - _OTHER_PAIR_KEYS == _PAIR_KEYS


def read(objects: Objects) -> Iterator[Review | Skipped | Note]:
    category = _category(objects.file)
    if not category and "category" not in objects.first:
        yield Note(
            f"The products of {objects.file.name} have no category. It comes from a file name "
            "such as QA_Video_Games.json.gz."
        )
    unfolded = 0
    for record in _records(objects, category):
        unfolded += isinstance(record, Review) and record.text.endswith("Show Less")
        yield record
    if unfolded:
        yield Note(
            f"Long answers that {objects.file.name} spells out more than once, around “Read More”: "
            f"{unfolded:,}. They are kept as published."
        )


def _records(objects: Objects, category: str) -> Iterator[Review | Skipped]:
    for place, line in objects.all:
        asin, name, own = (
            label(fields.label(place, line, k)) for k in ("asin", "name", "category")
        )
        product = Subject(asin, name, own or category)
        if "questions" in line:
            yield from _product(place, product, line)
        else:
            question = _question(place, line, "question")
            yield review_or_skip(place, product, "", _text(place, line, "answer"), question)


def _category(file: File) -> str:
    found = _FILE_NAME.search(file.name)
    return found[1] if found else ""


def _product(place: str, product: Subject, line: dict[str, Any]) -> Iterator[Review | Skipped]:
    questions = _listed(place, line, "questions", "question")
    if not questions:
        yield Skipped(place, NO_QUESTIONS)
    answerers: dict[tuple[str, str], set[str]] = {}
    for asked_at, asked in questions:
        question = _question(asked_at, asked, "questionText")
        answers = _listed(asked_at, asked, "answers", "answer")
        if not answers:
            yield Skipped(asked_at, NO_ANSWER)
        for at, answer in answers:
            text = _text(at, answer, "answerText")
            person = _text(at, answer, "answererID")
            people = answerers.setdefault((question.text, text), set())
            if person and person in people:
                yield Skipped(at, SCRAPED_TWICE)
                continue
            people.add(person or at)
            # Two people's "Yes" are two pairs, and need two ids that name neither.
            own_id = f"{pair_id(question.text, text)}-{len(people)}" if len(people) > 1 else ""
            yield review_or_skip(at, product, own_id, text, question)


def _question(place: str, found: dict[str, Any], key: str) -> Question:
    return Question(_text(place, found, key), type=label(_text(place, found, "questionType")))


def _listed(
    place: str, found: dict[str, Any], key: str, each: str
) -> list[tuple[str, dict[str, Any]]]:
    values = found.get(key) or []
    if not isinstance(values, list):
        raise InputError(f"{place}: {key} must be a list.")
    return [checked(f"{place}, {each} {n}", value) for n, value in enumerate(values, 1)]


def _text(place: str, found: dict[str, Any], key: str) -> str:
    """Keep the text exactly: CoQASum's release knows a pair by a hash of it."""
    value = found.get(key)
    if not isinstance(value, str | None):
        raise InputError(f"{place}: {key} must be a text.")
    return storable(value or "")
