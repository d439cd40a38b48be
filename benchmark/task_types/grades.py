"""Marks for one summary, or for each of its sentences (CoCoSum, section 4.3)."""

from typing import Any, ClassVar

from annotation.task_types.base import Json
from benchmark.studies.design import RATING_CRITERIA, Method
from benchmark.task_types.questionnaire import Questionnaire
from modeling.text import sentences


class Grading(Questionnaire):
    scale: ClassVar[list[list[str]]]

    @classmethod
    def screen(cls, text: str) -> Json:
        rows = [{"id": str(n), "text": found} for n, found in enumerate(sentences(text), start=1)]
        return {
            "summaries": [{"name": "Summary", "text": text}],
            "rows": rows,
            "choices": cls.scale,
        }

    def verdicts(self, payload: Json, labels: dict[str, str]) -> list[list[Any]]:
        return [[row["id"], int(labels[row["id"]])] for row in payload["rows"]]


class ContentOverlap(Grading):
    name = Method.OVERLAP.value
    scale = [["2", "Overlaps"], ["1", "Partly"], ["0", "Does not"]]
    guidelines = """\
A pair of entities has three summaries: one of each alone, and one of what they share. You see \
one of them, sentence by sentence, beside the other two.

Overlaps: all that the sentence says is also said in one of the other two. Partly: some of it is. \
Does not: none of it is.

Compare opinions, not topics: "The rooms are small" does not overlap "The rooms are clean"."""


class ContentSupport(Grading):
    name = Method.SUPPORT.value
    scale = [["2", "Fully"], ["1", "Partly"], ["0", "Not at all"]]
    guidelines = """\
You see a summary, sentence by sentence, beside the source sentences that bear on it.

Fully: the source says all that the sentence says, in any words. Partly: it says some of it. \
Not at all: it says none of it, or the opposite.

A summary of what two entities have in common is fully supported only by the reviews of both. \
If only one entity's say it, choose "Partly".

Before you choose "Not at all", open the whole source: the list may have missed something."""


class Ratings(Grading):
    name = Method.RATINGS.value
    scale = [[str(mark)] * 2 for mark in range(1, 6)]
    guidelines = """\
Rate the summary on each criterion, from 1 (very poor) through 3 (acceptable) to 5 (excellent).

Judge each criterion by itself, and use the whole scale. A short summary can be informative if it \
gives what matters in the source."""

    def is_near(self, given: str, expected: str) -> bool:
        """Careful judges differ by a point."""
        return abs(int(given) - int(expected)) <= 1

    @classmethod
    def screen(cls, text: str) -> Json:
        rows = [{"id": name, "text": name, "help": ask} for name, ask in RATING_CRITERIA.items()]
        return super().screen(text) | {"rows": rows}
