"""Help for the writer who polishes the joined rewrites into a summary."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from rapidfuzz.distance import LCSseq

from modeling.qa.negation import is_negative
from modeling.qa.terms import excerpt, terms
from modeling.qa.topics import COMMON_TERMS
from modeling.text import sentences

KEPT_SHARE = 0.2  # A piece is dropped when less of its content than this is in the summary.
SAME_SHARE = 0.75  # Of the shorter sentence's terms.
_MOST_REPEATS = 10
_LOOK_BACK = 12  # Sentences for each term, which keeps a long summary from costing its square.
_SHORT = 6  # Terms. Two words of a longer sentence may well be shared by chance.
# What comes with an item is asked over and over, and said in many ways.
_INCLUDED = re.compile(
    r"\b(?:(?:comes?|came|ships?|shipped|sold|bundled|packaged|supplied) with|contains?|provided"
    r"|in(?:side)? the (?:box|package))\b",
    re.IGNORECASE,
)
_SPACED_WORD = re.compile(r"\S+\s*")


@dataclass(frozen=True)
class Concern:
    code: str
    message: str
    piece: int | None = None


def changes(raw: str, summary: str) -> list[tuple[str, str]]:
    """Return runs of words as ("kept" | "removed" | "added", text), to be shown in a row.

    The kept and added runs together are the summary, less any white space that it opens with.
    """
    old, new = _SPACED_WORD.findall(raw.lstrip()), _SPACED_WORD.findall(summary.lstrip())
    runs = []
    old_at = new_at = 0
    for old_start, new_start, size in _anchors(raw.split(), summary.split()):
        runs += [
            ("removed", "".join(old[old_at:old_start])),
            ("added", "".join(new[new_at:new_start])),
            ("kept", "".join(new[new_start : new_start + size])),
        ]
        old_at, new_at = old_start + size, new_start + size
    return _spaced([(kind, text) for kind, text in runs if text])


def _anchors(old: list[str], new: list[str]) -> Iterator[tuple[int, int, int]]:
    """Yield the shared runs, then an empty one at the end."""
    for old_start, new_start, size in LCSseq.opcodes(old, new).as_matching_blocks():
        at_edge = old_start == new_start == 0 or old_start + size == len(old)
        # A lone "of the" that two different sentences share would only cut them to pieces.
        if at_edge or size > 2 or terms(" ".join(new[new_start : new_start + size])):
            yield old_start, new_start, size


def _spaced(runs: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Neither text's last word has a space after it, so a removed run brings its own."""
    for index, (kind, text) in enumerate(runs):
        if kind == "removed":
            before = " " if index and not runs[index - 1][1][-1].isspace() else ""
            after = " " if index + 1 < len(runs) and not text[-1].isspace() else ""
            runs[index] = kind, f"{before}{text}{after}"
    return runs


def review_summary(pieces: Sequence[str], summary: str) -> list[Concern]:
    """Point to what a summary says twice, and to the pieces whose content it lacks."""
    return [*islice(_repeated(summary), _MOST_REPEATS), *_dropped(pieces, summary)]


def _dropped(pieces: Sequence[str], summary: str) -> Iterator[Concern]:
    said, bags = terms(summary), [terms(piece) for piece in pieces]
    uses = Counter(term for bag in bags for term in bag)
    for index, bag in enumerate(bags):
        # The item's name is in most pieces, so finding it in the summary proves little.
        weights = {term: uses[term] ** -2 for term in bag if term not in COMMON_TERMS}
        missing = [term for term in weights if term not in said]
        if sum(map(weights.__getitem__, missing)) > (1 - KEPT_SHARE) * sum(weights.values()):
            message = f"The summary seems to leave out “{excerpt(pieces[index], 90)}”."
            yield Concern("dropped", message, index)


def _repeated(summary: str) -> Iterator[Concern]:
    written = sentences(summary)
    bags = [set(terms(_INCLUDED.sub("included", sentence))) for sentence in written]
    holders: dict[str, list[int]] = defaultdict(list)
    for index, bag in enumerate(bags):
        earlier = sorted({other for term in bag for other in holders[term][-_LOOK_BACK:]})
        for other in earlier:
            first, second = written[other], written[index]
            if _say_the_same(bags[other], bag) and is_negative(first) == is_negative(second):
                quoted = f"“{excerpt(first, 90)}” and “{excerpt(second, 90)}”"
                yield Concern("repeated", f"{quoted} seem to say the same. Keep one, or join them.")
                break
        for term in bag:
            holders[term].append(index)


def _say_the_same(one: set[str], other: set[str]) -> bool:
    shared = len(one & other)
    if shared < SAME_SHARE * min(len(one), len(other)):
        return False
    # "It fits the Slim" and "It fits the Pro" each have a point of their own.
    if one - other and other - one:
        numbers = [any(term[0].isdigit() for term in own) for own in (one - other, other - one)]
        return shared > 3 and not all(numbers)
    return shared > 2 or (shared == 2 and len(one | other) <= _SHORT) or one == other
