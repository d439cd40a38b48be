"""One table of a stored leaderboard, as the page and its exports both show it."""

from array import array
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from math import isnan, isqrt
from urllib.parse import urlencode

from django.db.models import Q

from benchmark.models import Version
from benchmark.models.scores import Board, Label, Standing
from benchmark.scores.results import ALL, ALPHA, HUMAN, HUMAN_NAME, Result
from modeling.reports import Cell, Head, Row, Table

LEVEL, HIGHER, LOWER, PARTIAL = "≈", "↑", "↓", "‡"
INTERVALS = "Means with 95% bootstrap intervals over examples."
TESTS = (
    "Paired t-tests at the 5% level, with Holm's correction over all pairs of systems in a column."
)


class Ranking:
    """Reads one standing."""

    def __init__(self, standing: Standing) -> None:
        self.standing, self.slug, self.label = standing, standing.slug, Label(**standing.head)
        self.head = Head(self.label.title, self.label.group, signature=self.label.signature)
        self.results = {row[0]: Result._make(row) for row in standing.results}
        self._p_values = array("d", bytes(standing.p_values))
        tested = list(self.results)[: isqrt(len(self._p_values))]
        self.places = {number: place for place, number in enumerate(tested)}
        has_best = tested and self.label.higher_is_better is not None
        self.best = self.results[tested[0]] if has_best else None

    def p_value(self, one: int, other: int) -> float | None:
        """Between two runs, unless they are the same or either was not tested."""
        if one == other or one not in self.places or other not in self.places:
            return None
        return self._p_values[self.places[one] * len(self.places) + self.places[other]]

    def cell(self, number: int, baseline: int | None) -> Cell:
        if (result := self.results.get(number)) is None:
            return Cell()
        marks, is_best = "" if result.is_whole else PARTIAL, False
        if self.best and number in self.places and len(self.places) > 1:
            is_best = result.mean == self.best.mean
            if not is_best and not self.differ(number, self.best.number):
                marks += LEVEL
        if baseline and self.differ(number, baseline):
            marks += HIGHER if result.mean > self.results[baseline].mean else LOWER
        return Cell(result.mean, result.interval, marks, is_best)

    def differ(self, one: int, other: int) -> bool:
        p_value = self.p_value(one, other)
        return p_value is not None and p_value < ALPHA


@dataclass
class Sheet:
    """A family of columns on one split, in the order of one of them."""

    version: Version
    board: Board
    split: str
    family: str
    rankings: list[Ranking]
    focus: Ranking
    baseline: int | None  # a run's number
    is_by_category: bool = False

    @cached_property
    def names(self) -> dict[int, str]:
        return names_of(self.board)

    @property
    def size(self) -> int:
        return self.version.size if self.split == ALL else self.version.sizes[self.split]

    @property
    def query(self) -> str:
        """What an address must hold to ask for these rankings again."""
        chosen = {"split": self.split, "family": self.family, "column": self.focus.slug}
        return urlencode(chosen | ({"baseline": str(self.baseline)} if self.baseline else {}))

    @property
    def shown(self) -> Table:
        return self.by_category if self.is_by_category else self.table

    @cached_property
    def table(self) -> Table:
        numbers = dict.fromkeys(n for one in [self.focus, *self.rankings] for n in one.results)
        rows = [
            Row(self.names[n], [one.cell(n, self.baseline) for one in self.rankings], n == HUMAN)
            for n in sorted(numbers, key=lambda number: number == HUMAN)
        ]
        heads = [ranking.head for ranking in self.rankings]
        return Table("System", heads, rows, f"Results {self._where}.", [*self._notes(rows)])

    @cached_property
    def by_category(self) -> Table:
        focus, signature = self.focus, self.focus.label.signature
        heads = [
            Head(f"{n} ({size:,})", signature=signature) for n, size in focus.standing.categories
        ]
        stored = iter(array("d", bytes(focus.standing.by_category)))
        estimates, rows = zip(stored, stored, stored, strict=True), []
        for result in focus.results.values():
            marks = "" if result.is_whole else PARTIAL
            cells = [
                Cell() if isnan(mean) else Cell(mean, None if isnan(low) else (low, high), marks)
                for mean, low, high in islice(estimates, len(heads))
            ]
            rows.append(Row(self.names[result.number], cells, result.number == HUMAN))
        caption = f"{focus.head} by category {self._where}."
        return Table("System", heads, rows, caption, [*self._notes(rows)])

    @property
    def _where(self) -> str:
        part = "all splits" if self.split == ALL else f"the {self.split} split"
        examples = f"{self.size:,} example{'s' * (self.size != 1)}"
        return (
            f"on {part} of {self.version.project.name}, version {self.version.number} ({examples})"
        )

    def _notes(self, rows: list[Row]) -> Iterator[str]:
        yield INTERVALS
        marks = "".join({cell.marks for row in rows for cell in row.cells})
        if has_best := any(cell.is_bold for row in rows for cell in row.cells):
            yield f"Bold: the best. {LEVEL} No clear difference from the best."
        if has_arrows := self.baseline and (HIGHER in marks or LOWER in marks):
            yield f"{HIGHER} {LOWER} Clearly higher or lower than {self.names[self.baseline or 0]}."
        if has_best or has_arrows:
            yield TESTS
        if PARTIAL in marks:
            yield f"{PARTIAL} From only some of the examples, so neither ranked nor tested."
        if rows[-1].is_apart:
            yield f"{HUMAN_NAME}: the references, scored as outputs and never against themselves."


def names_of(board: Board) -> dict[int, str]:
    return {HUMAN: HUMAN_NAME} | {number: name for _, number, name in board.runs}


def choose(version: Version, board: Board, asked: Mapping[str, object]) -> Sheet | None:
    """Load the table that an address asks for. What it leaves out or gets wrong takes a default."""
    menu = dict(board.splits)
    if not menu:
        return None
    split = str(asked["split"]) if asked.get("split") in menu else board.first_split
    family = str(asked["family"]) if asked.get("family") in menu[split] else menu[split][0]
    standings = (
        board.standings.filter(split=split, family=family)
        .defer("by_category", "plot")
        .annotate(has_plot=Q(plot__isnull=False))
    )
    rankings = [Ranking(standing) for standing in standings]
    if not rankings:  # A worker has just replaced the board.
        return choose(version, Board.objects.get(version=version), asked)
    fullest = max(rankings, key=lambda ranking: len(ranking.places))
    focus = next((one for one in rankings if one.slug == asked.get("column")), fullest)
    tested = {str(number): number for one in rankings for number in one.places}
    baseline = tested.get(str(asked.get("baseline")))
    is_by_category = asked.get("by") == "category" and bool(focus.standing.categories)
    return Sheet(version, board, split, family, rankings, focus, baseline, is_by_category)
