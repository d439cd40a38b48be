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


class ContentSupport(Grading):
    name = Method.SUPPORT.value
    scale = [["2", "Fully"], ["1", "Partly"], ["0", "Not at all"]]


class Ratings(Grading):
    name = Method.RATINGS.value
    scale = [[str(mark)] * 2 for mark in range(1, 6)]

    def is_near(self, given: str, expected: str) -> bool:
        """Careful judges differ by a point."""
        return abs(int(given) - int(expected)) <= 1

    @classmethod
    def screen(cls, text: str) -> Json:
        rows = [{"id": name, "text": name, "help": ask} for name, ask in RATING_CRITERIA.items()]
        return super().screen(text) | {"rows": rows}
