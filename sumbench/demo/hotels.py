"""The sample project of hotel pairs."""

from functools import partial

from django.contrib.auth.models import User
from django.utils.text import slugify

from annotation import items
from annotation.comparative import pairs
from annotation.comparative.sentences import COMMON, CONTRASTIVE
from annotation.models import Item, Project, Sentence
from annotation.task_types.base import Json
from sumbench.demo import hotel_texts
from sumbench.demo.building import answer_all, sample_project

RULES = pairs.Rules(reviews=4, min_words=1)


def build(owner: User) -> Project:
    sample_pairs = hotel_texts.load()
    project, voters = sample_project(
        owner, name="Sample hotels", slug="demo", workflow="comparative", rows=_rows(sample_pairs)
    )
    labelling, writing = project.workflow_stages
    for pair in sample_pairs:
        items.start(project, [_add_pair(project, pair).pk])
        # An unfinished stage lacks just one person's work, so a visitor can finish it alone.
        for index, voter in enumerate(voters[: 2 if pair.reached == "labelling" else 3]):
            answer_all(voter, labelling, partial(_labels, pair, differs=index == 1))
        for writer, pieces in zip(voters, pair.writers, strict=False):
            answer_all(writer, writing, partial(_texts, pieces))
    return project


def _rows(sample_pairs: list[hotel_texts.Pair]) -> list[Json]:
    return [
        {
            "hotel_id": slugify(hotel.name),
            "hotel_name": hotel.name,
            "region": pair.region,
            "text": " ".join(opinion.text for opinion in review),
        }
        for pair in sample_pairs
        for hotel in pair.hotels
        for review in hotel.reviews
    ]


def _add_pair(project: Project, pair: hotel_texts.Pair) -> Item:
    a, b = (project.entities.get(name=hotel.name) for hotel in pair.hotels)
    item = pairs.add(project, a, b, RULES)
    for aspect in project.aspects.all():
        texts = [text for text, opinion in pair.opinions.items() if opinion.aspect == aspect.name]
        Sentence.objects.filter(side__item=item, text__in=texts).update(aspect=aspect)
    return item


def _labels(pair: hotel_texts.Pair, payload: Json, *, differs: bool) -> Json:
    opinions = {s["id"]: pair.opinions[s["text"]] for s in payload["sentences"]}
    common = {key: o.is_common != (differs and o.is_borderline) for key, o in opinions.items()}
    return {"labels": {key: COMMON if common[key] else CONTRASTIVE for key in common}}


def _texts(pieces: dict[str, dict[str, str]], payload: Json) -> Json:
    return {
        "texts": {
            box["key"]: pieces[box["part"]].get(step["aspect"])
            for step in payload["steps"]
            for box in step["boxes"]
        }
    }
