"""Screens on which each of several texts gets one label, by majority vote."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Iterable
from typing import ClassVar

from annotation.task_types.base import Answers, Json, Question, Resolution, TaskType
from modeling.agreement import fleiss_kappa, majority
from modeling.errors import InputError


class Voting(TaskType):
    """An answer is {"labels": {id: label}}."""

    labels: ClassVar[list[str]]
    noun: ClassVar[str]

    @abstractmethod
    def rows(self, payload: Json) -> list[Json]:
        """Return what is voted on, each with an "id" and a "text"."""

    def clean(self, payload: Json, answer: Json) -> Json:
        return {"labels": checked_labels(answer, self.rows(payload), self.labels, noun=self.noun)}

    def resolve(self, payload: Json, answers: Answers, decision: Json) -> Resolution:
        ids = [row["id"] for row in self.rows(payload)]
        votes = {key: Counter(answer["labels"][key] for answer in answers.values()) for key in ids}
        labels = {key: majority(votes[key]) or decision.get(key) for key in ids}
        ties = {key: self.labels for key in ids if labels[key] is None}
        return Resolution({"labels": labels, "votes": votes}, ties)

    def questions(self, payload: Json, answers: list[Json]) -> list[Question]:
        return [
            Question(
                row["id"], row["text"], [a["labels"][row["id"]] for a in answers], is_vote=True
            )
            for row in self.rows(payload)
        ]

    def agreement(self, results: Iterable[Json]) -> float | None:
        return fleiss_kappa(votes for result in results for votes in result["votes"].values())


def checked_labels(
    answer: Json, rows: list[Json], labels: list[str], *, noun: str
) -> dict[str, str]:
    """Return an answer's labels, if each row has one of them."""
    given = answer.get("labels")
    if not isinstance(given, dict):
        raise InputError(f'An answer needs "labels": an object of {noun} ids and labels.')
    ids = [row["id"] for row in rows]
    if unknown := given.keys() - set(ids):
        raise InputError(f"This task has no {noun} with the id {min(unknown)!r}.")
    for number, key in enumerate(ids, start=1):
        if given.get(key) not in labels:
            raise InputError(f"Label {noun} {number} as {' or '.join(labels)}.")
    return given
