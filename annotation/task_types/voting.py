"""Screens on which each of several texts gets one label, by vote."""

from collections import Counter
from typing import ClassVar

from annotation.task_types.base import Answers, Json, Question, Resolution
from annotation.task_types.labelling import Labelling
from modeling.agreement import Votes, majority
from modeling.dawid_skene import Estimate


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


def ballots(answers: Answers) -> dict[str, list[tuple[str, str]]]:
    """Return each row's votes as (voter, label)."""
    rows = next(iter(answers.values()))["labels"] if answers else []
    return {key: [(voter, a["labels"][key]) for voter, a in answers.items()] for key in rows}


def weighed_labels(answers: Answers, estimate: Estimate, decision: Json) -> dict[str, str]:
    """Return the rows' likeliest labels, but for even votes that a lead has decided."""
    labels = {}
    for key, cast in ballots(answers).items():
        is_decided = key in decision and not majority(Counter(label for _, label in cast))
        if not is_decided and (label := estimate.label(cast)):
            labels[key] = label
    return labels
