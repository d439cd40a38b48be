"""Screens on which each of several texts gets one label, by vote."""

from collections import Counter
from typing import ClassVar

from annotation.task_types.base import Answers, Json, Question, Resolution
from annotation.task_types.labelling import Labelling
from modeling.agreement import Votes, majority


class Voting(Labelling):
    labels: ClassVar[list[str]]

    def choices(self, payload: Json) -> dict[str, str]:
        return {label: label.capitalize() for label in self.labels}

    def clean(self, payload: Json, answer: Json) -> Json:
        return {"labels": self.checked_labels(payload, answer)}

    def resolve(self, payload: Json, answers: Answers, decision: Json) -> Resolution:
        ids = [row["id"] for row in self.rows(payload)]
        votes = {key: Counter(answer["labels"][key] for answer in answers.values()) for key in ids}
        labels = {key: majority(votes[key]) or decision.get(key) for key in ids}
        ties = {key: self.labels for key in ids if labels[key] is None}
        return Resolution({"labels": labels, "votes": votes}, ties)

    def relabel(self, resolution: Resolution, labels: dict[str, str]) -> Resolution:
        ties = {key: options for key, options in resolution.ties.items() if key not in labels}
        result = resolution.result | {"labels": resolution.result["labels"] | labels}
        return Resolution(result, ties)

    def questions(self, payload: Json, answers: list[Json]) -> list[Question]:
        return [
            Question(
                row["id"], row["text"], [a["labels"][row["id"]] for a in answers], is_vote=True
            )
            for row in self.rows(payload)
        ]

    def votes(self, result: Json) -> list[Votes]:
        return list(result["votes"].values())
