"""A screen of rows, each with a few choices."""

from abc import abstractmethod
from pathlib import Path
from typing import Any

from annotation.task_types.base import Answers, Json, Question, Resolution
from annotation.task_types.labelling import Labelling


class Questionnaire(Labelling):
    """A payload has "rows" of {"id", "text"} and "choices" of [value, label].

    An answer is {"labels": {row id: value}}. It is stored with the "verdicts" that it amounts to.
    """

    @property
    def guidelines(self) -> str:
        return (Path(__file__).parent / "guidelines" / f"{self.name}.md").read_text("utf-8").strip()

    @abstractmethod
    def verdicts(self, payload: Json, labels: dict[str, str]) -> list[list[Any]]:
        """Return [subject, number, ...] for each thing judged."""

    def rows(self, payload: Json) -> list[Json]:
        return payload["rows"]

    def choices(self, payload: Json) -> dict[str, str]:
        return dict(payload["choices"])

    def words_to_read(self, payload: Json) -> int:
        return sum(len(summary["text"].split()) for summary in payload["summaries"])

    def clean(self, payload: Json, answer: Json) -> Json:
        labels = self.checked_labels(payload, answer)
        return {"labels": labels, "verdicts": self.verdicts(payload, labels)}

    def resolve(self, payload: Json, answers: Answers, decision: Json) -> Resolution:
        """Every judgment goes into the study's statistics as it is, so nothing is voted on."""
        return Resolution({"judges": len(answers)})

    def questions(self, payload: Json, answers: list[Json]) -> list[Question]:
        names = self.choices(payload)
        return [
            Question(row["id"], row["text"], [names[a["labels"][row["id"]]] for a in answers])
            for row in payload["rows"]
        ]

    def context(self, payload: Json) -> tuple[str, list[str]]:
        return payload["subject"], [f"{s['name']}: {s['text']}" for s in payload["summaries"]]
