"""Is each sentence's opinion common or contrastive? (CoCoSum, figure 5)"""

from itertools import islice
from math import ceil

from django import forms

from annotation.comparative.sentences import COMMON, CONTRASTIVE, by_aspect, entity_names
from annotation.models import Item, Stage
from annotation.task_types.base import Json, Results, TaskSpec
from annotation.task_types.voting import Voting


def batch_sizes(own: int, other: int, limit: int) -> list[int]:
    """Share sentences evenly among the fewest tasks. With nothing to compare, ask nobody."""
    tasks = ceil(own / limit) if other else 0
    return [(own + index) // tasks for index in range(tasks)]


class Options(forms.Form):
    max_sentences = forms.IntegerField(label="Sentences per task", min_value=1, max_value=20)


class SentenceLabelling(Voting):
    name = "sentence_labelling"
    options_form = Options
    labels = [COMMON, CONTRASTIVE]
    noun = "sentence"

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

    def rows(self, payload: Json) -> list[Json]:
        return payload["sentences"]

    def topic(self, payload: Json) -> str:
        return payload["aspect"]

    def context(self, payload: Json) -> tuple[str, list[str]]:
        texts = [sentence["text"] for sentence in payload["other_sentences"]]
        return f"Compared with {payload['other_entity']}", texts
