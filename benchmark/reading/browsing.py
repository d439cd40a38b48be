"""Which of a version's examples to read, and in what order."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, groupby
from math import isnan
from operator import itemgetter
from statistics import fmean
from typing import NamedTuple

from benchmark import snapshots
from benchmark.models import Output, Run, Score, Version
from modeling.examples import Example
from modeling.metrics import tokens

DISAGREEMENT = "disagreement"
RUNS_AT_FIRST = 6


class Sort(NamedTuple):
    key: str  # with a minus in front for the highest first
    title: str
    measure: str  # what its figures are

    @property
    def is_descending(self) -> bool:
        return self.key.startswith("-")


@dataclass(frozen=True)
class Listing:
    positions: list[int]
    figures: dict[int, float]  # that it is sorted by


@dataclass(frozen=True)
class Choices:
    """What an address asks to see."""

    version: Version
    split: str
    find: str
    runs: list[Run]
    chosen: list[Run]
    sorts: list[Sort]
    sort: Sort | None

    def listing(self) -> Listing:
        return listing(self.version, self.chosen, split=self.split, find=self.find, sort=self.sort)


def choose(
    version: Version, *, runs: Sequence[str] = (), split: str = "", find: str = "", sort: str = ""
) -> Choices:
    """Runs go by their ids. What is left out or unknown takes a default."""
    finished = list(version.runs.exclude(finished_at=None))
    chosen = [run for run in finished if str(run.pk) in runs] if runs else finished[:RUNS_AT_FIRST]
    offered = sorts(chosen)
    found = next((one for one in offered if one.key == sort), None)
    split = split if split in version.splits else ""
    return Choices(version, split, find.strip(), finished, chosen, offered, found)


def sorts(runs: Sequence[Run]) -> list[Sort]:
    found = []
    if len(runs) > 1:
        found.append(Sort(f"-{DISAGREEMENT}", "Most disagreement first", "Disagreement"))
        found.append(Sort(DISAGREEMENT, "Least disagreement first", "Disagreement"))
    columns = Score.objects.filter(run__in=runs).order_by("pk").values_list("key", "group", "title")
    for key, (group, title) in {key: names for key, *names in columns}.items():
        name = title if group == "Summary" else f"{group} {title}"
        measure = f"Mean {name}" if len(runs) > 1 else name
        found.append(Sort(key, f"{name}, lowest first", measure))
        found.append(Sort(f"-{key}", f"{name}, highest first", measure))
    return found


def listing(
    version: Version, runs: Sequence[Run], *, split: str, find: str, sort: Sort | None
) -> Listing:
    """Examples that have no figure to be sorted by come last."""
    in_split = snapshots.entries(version, split).values_list("position", flat=True)
    positions = list(in_split if split else range(version.size))
    # A finished run never changes, but a removed one's id may be used again.
    stamps = tuple((run.pk, run.created_at) for run in runs)
    if folded := find.casefold():
        hits = _in_examples(version, version.digest, folded) | _in_outputs(stamps, folded)
        positions = [position for position in positions if position in hits]
    if sort is None:
        return Listing(positions, {})
    key, sign = sort.key.removeprefix("-"), -1 if sort.is_descending else 1
    figures = _disagreements(stamps) if key == DISAGREEMENT else _means(runs, key)
    positions.sort(key=lambda position: (position not in figures, sign * figures.get(position, 0)))
    return Listing(positions, figures)


def _means(runs: Sequence[Run], key: str) -> dict[int, float]:
    values = defaultdict(list)
    for score in Score.objects.filter(run__in=runs, key=key):
        for position, value in enumerate(score.values, score.start):
            if not isnan(value):
                values[position].append(value)
    return {position: fmean(own) for position, own in values.items()}


Stamps = tuple[tuple[int, object], ...]


def _outputs(stamps: Stamps) -> Iterator[tuple[int, dict[str, str]]]:
    outputs = Output.objects.filter(run__in=[pk for pk, _ in stamps]).order_by("entry")
    return outputs.values_list("entry__position", "summaries").iterator()


# These three read every text, so their results are kept for the steps from example to example.
@lru_cache(maxsize=8)
def _disagreements(stamps: Stamps) -> dict[int, float]:
    figures = {}
    for position, rows in groupby(_outputs(stamps), itemgetter(0)):
        by_part = defaultdict(list)
        for part, text in chain.from_iterable(summaries.items() for _, summaries in rows):
            by_part[part].append(text)
        if compared := [disagreement(texts) for texts in by_part.values() if len(texts) > 1]:
            figures[position] = fmean(compared)
    return figures


@lru_cache(maxsize=8)
def _in_outputs(stamps: Stamps, find: str) -> frozenset[int]:
    found = _outputs(stamps)
    return frozenset(at for at, texts in found if any(find in t.casefold() for t in texts.values()))


@lru_cache(maxsize=8)
def _in_examples(version: Version, digest: str, find: str) -> frozenset[int]:
    titles = version.entries.values_list("title", flat=True)
    return frozenset(
        position
        for position, (title, example) in enumerate(
            zip(titles, snapshots.examples(version), strict=True)
        )
        if find in "\n".join([title, *_texts(example)]).casefold()
    )


def disagreement(texts: Sequence[str]) -> float:
    """Return the percentage of one text's distinct words that another lacks, over all pairs."""
    counts = Counter(chain.from_iterable(set(tokens.split(text)) for text in texts)).values()
    shared = sum(count * count for count in counts) - sum(counts)
    possible = (len(texts) - 1) * sum(counts)
    return 100 * (1 - shared / possible) if possible else 0


def _texts(example: Example) -> list[str]:
    passages = [passage for source in example.sources for passage in source.passages]
    written = chain.from_iterable(example.references.values())
    return [example.id, *written, *(p.text for p in passages), *(p.question for p in passages)]
