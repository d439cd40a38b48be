"""Scores for a table of Best-Worst judgments, with what is odd in it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import IO, Any

from modeling.errors import InputError
from modeling.formats.names import listed
from modeling.parts import parts_of
from modeling.studies import tables
from modeling.studies.judgments import Choice
from modeling.studies.marks import NOBODY, marks_of

MOST_SYSTEMS = 20  # With more items than this, they are only counted.
_KIND_OF = {part.key: part.kind for part in parts_of(range(2))}
ODDITIES = {
    "same_best_and_worst": "one item is both best and worst, which cancels out",
    "repeated_item": "an item is listed more than once, and counts as shown that often",
    "other_case": "an item differs from an earlier one only in letter case, and is scored apart",
    "single_item": "only one item is shown, which counts as a tie",
    "unanswered": "neither best nor worst is given, so the row is left out",
}


def score_table(
    name: str, stream: IO[bytes], *, answers: str | None = None, criterion: str | None = None
) -> dict[str, Any]:
    rows, in_header = tables.read_rows(name, stream)
    rows = _of_criterion(name, rows, criterion)
    odd: dict[str, list[str]] = {kind: [] for kind in ODDITIES}
    odd["unanswered"] = [row.place for row in rows if not (row.best or row.worst)]
    if not (rows := [row for row in rows if row.best or row.worst]):
        raise InputError(f"{name} holds no judgments.")
    given_as = tables.answers_given_as(rows, answers or in_header)
    choices = [_choice(row, given_as) for row in rows]
    spelling: dict[str, str] = {}
    for row, choice in zip(rows, choices, strict=True):
        items = [group[0] for group in choice.shown]
        if items != [spelling.setdefault(item.casefold(), item) for item in items]:
            odd["other_case"].append(row.place)
        for kind in _oddities(choice):
            odd[kind].append(row.place)
    found = _scored(rows, choices)
    found["odd_rows"] = {kind: places for kind, places in odd.items() if places}
    by_kind: defaultdict[str, list[int]] = defaultdict(list)
    for index, row in enumerate(rows):
        by_kind[_KIND_OF.get(part := row.part.casefold(), part)].append(index)
    if len(by_kind) > 1:
        found["parts"] = {
            kind: _scored([rows[i] for i in own], [choices[i] for i in own])
            for kind, own in by_kind.items()
        }
    return found


def _scored(rows: Sequence[tables.Row], choices: Sequence[Choice]) -> dict[str, Any]:
    scores = counting_scores(choices)
    found: dict[str, Any] = {"scores": scores, "judgments": len(choices)}
    if len(scores) <= MOST_SYSTEMS and any(row.example for row in rows):
        found["statistics"] = _statistics(rows, choices)
    return found


def counting_scores(choices: Sequence[Choice]) -> dict[str, float]:
    """(Times best - times worst) / times shown, times 100, from the best down."""
    shown = Counter(item for choice in choices for group in choice.shown for item in group)
    lead = Counter(item for choice in choices for item in choice.shown[choice.best])
    lead.subtract(item for choice in choices for item in choice.shown[choice.worst])
    scores = {item: 100 * lead[item] / times for item, times in shown.items()}
    return dict(sorted(scores.items(), key=lambda pair: (-pair[1], pair[0])))


def _of_criterion(name: str, rows: list[tables.Row], wanted: str | None) -> list[tables.Row]:
    criteria = sorted({row.criterion.casefold() for row in rows})
    if wanted is None and len(criteria) < 2:
        return rows
    if wanted is None or wanted.casefold() not in criteria:
        raise InputError(
            f"{name} has these criteria: {listed([c or '(empty)' for c in criteria])}. "
            "Choose one of them with --criterion."
        )
    return [row for row in rows if row.criterion.casefold() == wanted.casefold()]


def _choice(row: tables.Row, given_as: str) -> Choice:
    numbers: list[int | None] = list(row.shown)
    best, worst = (numbers.index(row.find(answer, given_as)) for answer in (row.best, row.worst))
    return Choice(row.example, row.place, row.judge, tuple(row.shown.values()), best, worst)


def _oddities(choice: Choice) -> Iterator[str]:
    if len(choice.shown) == 1:
        if len(choice.shown[0]) == 1:  # With twins, it is an ordinary tie.
            yield "single_item"
    elif choice.shown[choice.best] == choice.shown[choice.worst]:
        yield "same_best_and_worst"
    if len(set(choice.shown)) < len(choice.shown):
        yield "repeated_item"


def _statistics(rows: Sequence[tables.Row], choices: Sequence[Choice]) -> dict[str, Any]:
    from modeling.studies.analysis import compare  # Here, so that plain counting needs no SciPy.

    has_judges = any(row.judge for row in rows)
    for row in rows:
        if not row.example or (has_judges and not row.judge and len(row.shown) > 1):
            missing = "judge" if row.example else "example"
            raise InputError(f"{row.place}: the {missing} is empty, though other rows have one.")
    marks = [mark for choice in choices for mark in marks_of("", choice)]
    judges = {choice.judge for choice in choices} - {NOBODY}
    return {"judges": len(judges), **asdict(compare(marks, (-100, 100), with_strengths=True))}
