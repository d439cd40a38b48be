"""A screen of rows, each with a few choices."""

from abc import abstractmethod
from typing import Any, ClassVar

from annotation.task_types.base import Answers, Json, Question, Resolution, TaskType
from annotation.task_types.voting import checked_labels


class Questionnaire(TaskType):
    """A payload has "rows" of {"id", "text"} and "choices" of [value, label].

    An answer is {"labels": {row id: value}}. It is stored with the "verdicts" that it amounts to.
    """

    guidelines: ClassVar[str]

    @abstractmethod
    def verdicts(self, payload: Json, labels: dict[str, str]) -> list[list[Any]]:
        """Return [subject, number, ...] for each thing judged."""

    def clean(self, payload: Json, answer: Json) -> Json:
        values = [value for value, _ in payload["choices"]]
        labels = checked_labels(answer, payload["rows"], values, noun="row")
        return {"labels": labels, "verdicts": self.verdicts(payload, labels)}

    def resolve(self, payload: Json, answers: Answers, decision: Json) -> Resolution:
        """Every judgment goes into the study's statistics as it is, so nothing is voted on."""
        return Resolution({"judges": len(answers)})

    def questions(self, payload: Json, answers: list[Json]) -> list[Question]:
        names = dict(payload["choices"])
        return [
            Question(row["id"], row["text"], [names[a["labels"][row["id"]]] for a in answers])
            for row in payload["rows"]
        ]

    def context(self, payload: Json) -> tuple[str, list[str]]:
        return payload["subject"], [f"{s['name']}: {s['text']}" for s in payload["summaries"]]
