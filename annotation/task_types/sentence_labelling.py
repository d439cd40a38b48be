"""Is each sentence's opinion common or contrastive? (CoCoSum, figure 5)"""

from collections import Counter
from collections.abc import Iterable
from itertools import islice
from math import ceil

from django import forms

from annotation.comparative.sentences import COMMON, CONTRASTIVE, by_aspect, entity_names
from annotation.models import Item, Stage
from annotation.task_types.base import Json, Question, Resolution, Results, TaskSpec, TaskType
from modeling.agreement import fleiss_kappa, majority
from modeling.errors import InputError

LABELS = [COMMON, CONTRASTIVE]


def batch_sizes(own: int, other: int, limit: int) -> list[int]:
    """Share sentences evenly among the fewest tasks. With nothing to compare, ask nobody."""
    tasks = ceil(own / limit) if other else 0
    return [(own + index) // tasks for index in range(tasks)]


class Options(forms.Form):
    max_sentences = forms.IntegerField(label="Sentences per task", min_value=1, max_value=20)


class SentenceLabelling(TaskType):
    name = "sentence_labelling"
    options_form = Options

    def build(self, stage: Stage, item: Item, earlier: Results) -> list[TaskSpec]:
        names, specs = entity_names(item), []
        for aspect in by_aspect(item):
            for side in (0, 1):
                own, other = aspect.sides[side], aspect.sides[1 - side]
                sizes = batch_sizes(len(own), len(other), stage.options["max_sentences"])
                remaining = iter(own)
                for number, size in enumerate(sizes, start=1):
                    payload = {
                        "aspect": aspect.name,
                        "entity": names[side],
                        "sentences": list(islice(remaining, size)),
                        "other_entity": names[1 - side],
                        "other_sentences": other,
                    }
                    part = f" ({number} of {len(sizes)})" if len(sizes) > 1 else ""
                    title = f"{names[side]}: {aspect.name}{part}"
                    specs.append(TaskSpec(f"{aspect.id}-{side}-{number}", title, payload))
        return specs

    def clean(self, payload: Json, answer: Json) -> Json:
        labels = answer.get("labels")
        if not isinstance(labels, dict):
            raise InputError('An answer needs "labels": an object of sentence ids and labels.')
        ids = [sentence["id"] for sentence in payload["sentences"]]
        if unknown := labels.keys() - set(ids):
            raise InputError(f"This task has no sentence with the id {min(unknown)!r}.")
        for number, sentence_id in enumerate(ids, start=1):
            if labels.get(sentence_id) not in LABELS:
                raise InputError(f"Label sentence {number} as common or contrastive.")
        return {"labels": labels}

    def resolve(self, payload: Json, answers: list[Json], decision: Json) -> Resolution:
        ids = [sentence["id"] for sentence in payload["sentences"]]
        votes = {key: Counter(answer["labels"][key] for answer in answers) for key in ids}
        labels = {key: majority(votes[key]) or decision.get(key) for key in ids}
        ties = {key: LABELS for key in ids if labels[key] is None}
        return Resolution({"labels": labels, "votes": votes}, ties)

    def questions(self, payload: Json, answers: list[Json]) -> list[Question]:
        return [
            Question(s["id"], s["text"], [answer["labels"][s["id"]] for answer in answers])
            for s in payload["sentences"]
        ]

    def context(self, payload: Json) -> tuple[str, list[str]]:
        texts = [sentence["text"] for sentence in payload["other_sentences"]]
        return f"Compared with {payload['other_entity']}", texts

    def agreement(self, results: Iterable[Json]) -> float | None:
        return fleiss_kappa(votes for result in results for votes in result["votes"].values())
