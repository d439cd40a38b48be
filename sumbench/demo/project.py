"""Building the sample project through the same functions that people's work goes through."""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import orjson
from django.contrib.auth.models import User
from django.db import transaction
from django.utils.text import slugify

from annotation import projects
from annotation.comparative import launch, pairs
from annotation.comparative.sentences import COMMON, CONTRASTIVE
from annotation.corpus.importing import import_files
from annotation.engine import claiming, responding
from annotation.models import Item, Member, Project, Role, Sentence, Stage
from annotation.task_types.base import Json
from benchmark import runs, versions
from sumbench.demo import sample

RULES = pairs.Rules(reviews=4, min_words=1)


def ensure_demo(owner: User) -> Project:
    """Return the sample project, making it if this site has none."""
    if project := Project.objects.filter(is_sample=True).first():
        return project
    with transaction.atomic():
        project = _annotated_project(owner)
        version = versions.freeze(project).version
        runs.execute(runs.create(version, system="lexrank-tfidf"))
    return project


def _annotated_project(owner: User) -> Project:
    project = projects.create(
        name="Sample hotels",
        slug=projects.free_slug("demo"),
        workflow="comparative",
        lead=owner,
        is_sample=True,
    )
    sample_pairs = sample.load()
    _import_reviews(project, sample_pairs)
    # People cannot choose a name with a space in it, and nobody can sign in to these.
    users = [User.objects.create_user(f"model {n}", is_active=False) for n in (1, 2, 3)]
    voters = [projects.add_member(project, user=user, role=Role.ANNOTATOR) for user in users]
    labelling, writing = project.stages.all()
    for pair in sample_pairs:
        launch.start(project, [_add_pair(project, pair).pk])
        # An unfinished stage lacks just one person's work, so a visitor can finish it alone.
        for index, voter in enumerate(voters[: 2 if pair.reached == "labelling" else 3]):
            _answer_all(voter, labelling, partial(_labels, pair, differs=index == 1))
        for writer, pieces in zip(voters, pair.writers, strict=False):
            _answer_all(writer, writing, partial(_texts, pieces))
    return project


def _import_reviews(project: Project, sample_pairs: list[sample.Pair]) -> None:
    rows = [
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
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model-written-reviews.json")
        path.write_bytes(orjson.dumps(rows))
        import_files(project, [path])


def _add_pair(project: Project, pair: sample.Pair) -> Item:
    a, b = (pairs.find_entity(project, hotel.name) for hotel in pair.hotels)
    item = pairs.add(project, a, b, RULES)
    for aspect in project.aspects.all():
        texts = [text for text, opinion in pair.opinions.items() if opinion.aspect == aspect.name]
        Sentence.objects.filter(side__item=item, text__in=texts).update(aspect=aspect)
    return item


def _answer_all(member: Member, stage: Stage, answer: Callable[[Json], Json]) -> None:
    _, assignment = claiming.claim(member, stage)
    while assignment:
        task = assignment.task
        receipt = responding.submit(member, stage, task.pk, answer=answer(task.payload))
        assignment = receipt.following


def _labels(pair: sample.Pair, payload: Json, *, differs: bool) -> Json:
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
