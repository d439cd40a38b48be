"""Help for the writer who polishes the joined rewrites into a summary."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from rapidfuzz.distance import LCSseq

from modeling.qa.terms import terms


@dataclass(frozen=True)
class Concern:
    code: str
    message: str
    piece: int | None = None


def changes(raw: str, summary: str) -> list[tuple[str, str]]:
    old, new = re.findall(r"\S+\s*", raw), re.findall(r"\S+\s*", summary)
    found = []
    for tag, a, b, c, d in LCSseq.opcodes(raw.split(), summary.split()):
        kind = {"equal": "kept", "insert": "added", "delete": "removed"}[tag]
        found.append((kind, "".join(old[a:b] if tag == "delete" else new[c:d])))
    return found


def review_summary(pieces: Sequence[str], summary: str) -> list[Concern]:
    said = terms(summary).keys()
    return [
        Concern("dropped", f"The summary seems to leave out “{piece}”", index)
        for index, piece in enumerate(pieces)
        if not terms(piece).keys() & said
    ]
