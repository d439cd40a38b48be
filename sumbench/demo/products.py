"""The sample project of questions and answers."""

import tomllib
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from django.contrib.auth.models import User
from django.utils.text import slugify

from annotation import items
from annotation.accounts import members
from annotation.models import Project
from annotation.qa import preparing
from annotation.qa.enrichment import DIFFERENT, SAME
from annotation.task_types.base import Json
from modeling.progress import Progress
from modeling.qa.seeds import SeedRules
from sumbench.demo.building import answer_all, sample_project

# The first-person rule leaves exactly the pairs that have rewrites.
RULES = SeedRules(seeds=3, min_seeds=3)


def load() -> list[Json]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))[
        "products"
    ]


def build(owner: User) -> Project:
    products = load()
    rows = [
        {
            "product_id": slugify(product["name"]),
            "product_name": product["name"],
            "category": product["category"],
            "question": thread["question"],
            "answer": answer,
        }
        for product in products
        for thread in product["seeds"] + product["others"]
        for answer in thread["answers"]
    ]
    project, models = sample_project(
        owner, name="Sample products", slug="demo-qa", workflow="qa", rows=rows
    )
    for writer in (project.members.get(user=owner), models[0]):
        members.mark_as_writer(writer, True)
    preparing.prepare(project, RULES, find_similar=partial(_similar, products))
    rewriting, writing, matching = project.workflow_stages
    # An unfinished stage lacks just one person's work, so a visitor can finish it alone.
    for product in products:
        items.start(project, [project.items.get(title=product["name"]).pk])
        for index, model in enumerate(models[: len(product["seeds"][0]["rewrites"])]):
            answer_all(model, rewriting, partial(_rewrite, product, index))
        if "summary" in product:
            answer_all(models[0], writing, partial(_summary, product))
            for model in models[: 3 if product["reached"] == "finished" else 2]:
                answer_all(model, matching, partial(_votes, product))
    return project


def _similar(
    products: list[Json], questions: Sequence[Sequence[str]], progress: Progress
) -> list[list[list[int]]]:
    """Take the resemblances from the file, so that the demo downloads no model."""
    like = {
        other["question"]: product["seeds"][other["like"] - 1]["question"]
        for product in products
        for other in product["others"]
    }
    return [
        [[i for i, other in enumerate(asked) if like.get(other) == question] for question in asked]
        for asked in questions
    ]


def _rewrite(product: Json, index: int, payload: Json) -> Json:
    (seed,) = (seed for seed in product["seeds"] if seed["question"] == payload["question"])
    return {"text": seed["rewrites"][index]}


def _summary(product: Json, payload: Json) -> Json:
    return {"text": product["summary"]}


def _votes(product: Json, payload: Json) -> Json:
    votes = {other["question"]: SAME if other["same"] else DIFFERENT for other in product["others"]}
    return {"labels": {c["id"]: votes[c["text"]] for c in payload["candidates"]}}
