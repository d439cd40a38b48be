"""What a check reports."""

from dataclasses import dataclass
from enum import StrEnum

from modeling.audit.contact_patterns import masked
from modeling.examples import Example
from modeling.metrics.rouge import Rouge

MOST_CASES = 5
FEWEST_EXAMPLES = 10  # A mean over fewer says little.
_LONGEST_EXCERPT = 200


class Verdict(StrEnum):
    PROBLEM = "problem"
    FINE = "fine"
    UNKNOWN = "not enough data"


@dataclass(frozen=True, slots=True)
class Place:
    """An example, as a link to it needs it."""

    id: str
    title: str
    split: str

    @classmethod
    def of(cls, example: Example) -> "Place":
        title = " and ".join(source.name or source.id for source in example.sources)
        return cls(example.id, excerpt(title), example.split)


@dataclass(frozen=True, slots=True)
class Case:
    """One place where a finding can be seen."""

    example: Place
    note: str  # which of its texts, or its figures
    excerpt: str = ""
    also_in: Place | None = None


@dataclass(frozen=True, slots=True)
class Row:
    """The mean ROUGE of one way to make summaries of one kind."""

    kind: str
    label: str
    examples: int
    rouge1: float
    rouge2: float
    rougeL: float

    @classmethod
    def of(cls, kind: str, label: str, examples: int, score: Rouge) -> "Row":
        return cls(kind, label, examples, *(round(value, 2) for value in score))


@dataclass(frozen=True, slots=True)
class Finding:
    """Only the cases hold users' text, so the rest can go into a dataset card as it is."""

    check: str
    title: str
    verdict: Verdict
    sentence: str
    advice: str = ""
    cases: tuple[Case, ...] = ()
    scores: tuple[Row, ...] = ()
    count: int | None = None  # of the texts at fault, where a check counts them
    p_value: float | None = None


def excerpt(text: str, *, start: int = 0) -> str:
    """Return one short line of a text. Masking comes first, so a cut leaves no half address."""
    # PostgreSQL cannot keep a NUL in JSON.
    line = " ".join(masked(text)[start:].replace("\0", " ").split())
    cut = line if len(line) <= _LONGEST_EXCERPT else line[:_LONGEST_EXCERPT].rstrip() + "…"
    return f"…{cut}" if start else cut
