"""Screens on which each of several rows gets one of a few labels."""

from abc import abstractmethod

from annotation.task_types.base import Json, Mark, TaskType
from modeling.errors import InputError


class Labelling(TaskType):
    """An answer is {"labels": {row id: value}}. So is a check's key, which may leave rows out."""

    noun = "row"

    @abstractmethod
    def rows(self, payload: Json) -> list[Json]:
        """Return what is labelled, each with an "id" and a "text"."""

    @abstractmethod
    def choices(self, payload: Json) -> dict[str, str]:
        """Return the values that a row can have, each with its name on the screen."""

    def is_near(self, given: str, expected: str) -> bool:
        return given == expected

    def checked_labels(self, payload: Json, answer: Json, *, whole: bool = True) -> dict[str, str]:
        """Return an answer's labels, if they are this task's and, with `whole`, none is missing."""
        given = answer.get("labels")
        if not isinstance(given, dict):
            raise InputError(f'An answer needs "labels": an object of {self.noun} ids and labels.')
        ids, values = [row["id"] for row in self.rows(payload)], list(self.choices(payload))
        if unknown := given.keys() - set(ids):
            raise InputError(f"This task has no {self.noun} with the id {min(unknown)!r}.")
        for number, key in enumerate(ids, start=1):
            if (whole or key in given) and given.get(key) not in values:
                raise InputError(f"Label {self.noun} {number} as {' or '.join(values)}.")
        return given

    def words_to_read(self, payload: Json) -> int:
        return sum(len(row["text"].split()) for row in self.rows(payload))

    def answer_key(self, payload: Json, answers: list[Json]) -> Json | None:
        """A row on which people differed is left out: it would fail careful work too."""
        labels = {}
        for row in self.rows(payload) if answers else []:
            given = sorted(answer["labels"][row["id"]] for answer in answers)
            middle = given[len(given) // 2]
            if all(self.is_near(label, middle) for label in given):
                labels[row["id"]] = middle
        return {"labels": labels} if labels else None

    def clean_key(self, payload: Json, key: Json) -> Json:
        if not (labels := self.checked_labels(payload, key, whole=False)):
            raise InputError(f"A key needs one {self.noun} at least. Or take the check out of use.")
        return {"labels": labels}

    def mark(self, payload: Json, key: Json, answer: Json) -> list[Mark]:
        names, given, expected = self.choices(payload), answer["labels"], key["labels"]
        return [
            Mark(
                row["text"],
                names[given[row["id"]]],
                names[expected[row["id"]]],
                self.is_near(given[row["id"]], expected[row["id"]]),
            )
            for row in self.rows(payload)
            if row["id"] in expected
        ]
