"""The sample projects with a row of every kind, so that any address can be filled with real ids."""

import re
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from unittest.mock import patch

from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.test import override_settings

from annotation import projects
from annotation.accounts import invites, links, tokens
from annotation.authorship import scans
from annotation.corpus import uploads
from annotation.crowd import entering, identity
from annotation.crowd.platforms import Arrival
from annotation.dashboard import payouts, rates
from annotation.models import Member, Project, Role, Seed, Task
from annotation.quality import checks
from annotation.review import people
from benchmark import runs, versions
from benchmark.compare import asking, questions
from benchmark.models import Checkpoint, Standing
from benchmark.scores import updating
from benchmark.studies import results
from benchmark.uploads import waiting
from jobs import running
from modeling.summarizers import SYSTEMS
from sumbench.demo import hotels, products
from tests.fixtures.parrot import Parrot
from tests.fixtures.studies import judge_all, launch_study
from tests.fixtures.work import take

BUILDERS = {"comparative": hotels.build, "qa": products.build}
# An argument of a Django route or of an OpenAPI path, with the word before it.
ARGUMENT = re.compile(r"(?:([\w-]+)/)?(?:<\w+:(\w+)>|\{(\w+)\})")
# The kind of row that an id names, by the word before it.
KINDS = {
    "import": ("import", "imports"),
    "entity": ("entities",),
    "item": ("items", "pairs", "products"),
    "seed": ("seeds",),
    "aspect": ("aspects", "list"),
    "label_file": ("labels", "label-files"),
    "member": ("people", "members", "practice"),
    "invite": ("invites",),
    "job": ("jobs",),
    "task": ("tasks", "review", "from-task"),
    "response": ("responses",),
    "document": ("sources",),
    "check": ("checks",),
    "entry": ("log",),
    "link": ("crowd", "links"),
    "visit": ("visits",),
    "upload": ("uploads", "outputs"),
    "run": ("runs",),
    "study": ("studies",),
    "question": ("compare", "status"),
    "token": ("tokens",),
}
KIND_AFTER = {word: kind for kind, words in KINDS.items() for word in words}
# What is the same in every project: names, and numbers that count from 1 within it.
CONSTANTS = {
    "sheets": 1,
    "datasets": 1,
    "versions": 1,
    "guidelines": 1,
    "examples": 1,
    "order": "test",
    "tables": "results",
    "try": "consent",
    "queues": "low_agreement",
    "docs": "jobs",
    "start": 0,
    "end": 5,
}


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


@contextmanager
def with_parrot():
    with patch.dict(SYSTEMS, {Parrot.name: Parrot}), override_settings(MODELS=["org/base"]):
        yield


@dataclass
class World:
    project: Project
    members: dict[str, Member]
    ids: dict[str, int]
    names: dict[str, str]
    held: dict[str, Task]  # the task that each member has in hand
    resume_code: str

    def arguments(self, pattern, caller="lead", **instead):
        """Return a value for each argument. `instead` gives other ids, by kind."""
        held = self.held.get(caller, self.held["lead"])
        own = {"task": held.pk, "document": held.item.sides.all()[0].document_ids[0]}
        ids = self.ids | (own if is_at_desk(pattern) else {}) | instead
        return {
            name: ids[kind] if kind else self._name(pattern, word, name)
            for word, name, kind in places(pattern)
        }

    def _name(self, pattern, word, name):
        if name in ("format", "extension", "layout"):
            return "svg" if "trade-off" in pattern else "labels" if ".zip" in pattern else "csv"
        if name == "stage":
            return self.names["writing" if word == "writing" else "stage"]
        known = CONSTANTS | self.names
        assert word in known or name in known, f"Say in {__name__} what fills {name} in {pattern}."
        return known.get(word, known.get(name))

    def address(self, pattern, caller="lead", **instead):
        values = self.arguments(pattern, caller, **instead)
        return re.sub(r"<\w+:(\w+)>", lambda found: str(values[found[1]]), pattern)


def places(pattern):
    """Yield each argument's word, its name, and its kind of row if it is an id."""
    for word, *names in ARGUMENT.findall(pattern):
        name = "".join(names)
        is_held_task = name == "task"
        yield (
            word,
            name,
            None if name == "stage" else "task" if is_held_task else KIND_AFTER.get(word),
        )


def is_at_desk(pattern):
    return bool(re.search(r"/work/.+/|/stages/[^/]+/tasks/", pattern))


def build(workflow, name):
    """Return a project whose people's usernames start with `name`."""
    project = BUILDERS[workflow](User.objects.create_user(f"{name}-lead"))
    stage, writing, *_ = project.workflow_stages
    members = {"lead": project.members.get(role=Role.LEAD)} | {
        key: projects.add_member(project, user=User.objects.create_user(f"{name}-{key}"), role=role)
        for key, role in [
            ("researcher", "researcher"),
            ("annotator", "annotator"),
            ("removed", "lead"),
        ]
    }
    link = stage.crowd_links.create(
        token=name, name="Link", platform="prolific", places=5, tasks_each=5, consent="Agree?"
    )
    code = identity.new_resume_code()
    visit = entering.admit(link, Arrival("a" * 24), resume_code=code)
    members["worker"] = visit.worker.member
    held = {key: take(members[key], stage) for key in ("lead", "annotator", "worker")}
    ids = _annotation_rows(members["lead"], stage) | _benchmark_rows(members["researcher"])
    names = {
        "slug": project.slug,
        "stage": stage.key,
        "writing": writing.key,
        "sign-in": links.sign_in_path(members["researcher"].user).split("/")[-2],
        "join": invites.issue(members["lead"], role="annotator", places=9, days=1).split("/")[-2],
        "plots": "",
    }
    ids |= {"link": link.pk, "visit": visit.pk, "invite": project.invites.get().pk}
    return World(project, members, ids, names, held, identity.as_issued(code))


def _annotation_rows(lead, stage):
    project = lead.project
    task = stage.tasks.filter(state=Task.State.RESOLVED).first()
    person = task.assignments.first().member
    rates.set_rate(lead, stage, basis="task", amount=Decimal(1))
    rates.set_rate(lead, stage, person, basis="task", amount=Decimal(2))
    payouts.draw_up(lead)
    check = checks.make(task, Task.State.GOLD)
    people.stop(task.assignments.last().member, lead)
    table = b"product_id,text,question,answer\n1,Fine.,Is it fine?,It is."
    rows = {
        "import": uploads.receive(project, [SimpleUploadedFile("more.csv", table)]),
        "entity": project.entities.first(),
        "item": task.item,
        "seed": Seed.objects.filter(item__project=project).first(),
        "aspect": project.aspects.first(),
        "label_file": project.label_files.create(name="Labels", skipped=[["line 2", "Empty"]]),
        "member": person,
        "task": task,
        "response": task.assignments.first(),
        "document": task.item.sides.first().entity.documents.first(),
        "check": check,
        "entry": project.log.last(),
        "token": tokens.issue(lead.user, name="Spare")[0],
    }
    return {kind: row.pk if row else 0 for kind, row in rows.items()}


def _benchmark_rows(author):
    version = versions.freeze(author.project).version
    run = runs.create(version, system=Parrot.name, split="test", author=author)
    runs.execute(run)
    run.refresh_from_db()
    study = launch_study(version, [run], references=True, methods=["best_worst"], judges=1)
    file = SimpleUploadedFile("outputs.txt", b"A summary.")
    upload = waiting.receive(author, [file], version=version, split="test")
    form = questions.Form(author.project, {})
    form.draw()
    question = asking.ask(author, form.question())
    rows = {"run": run, "study": study, "upload": upload, "job": upload.job, "question": question}
    return {kind: row.pk for kind, row in rows.items()}


def add_results(world):
    """Do the slow work that the downloads and some pages show."""
    version = world.project.versions.get()
    study = version.studies.get()
    judge_all(study, [world.members["annotator"]])
    writing = world.project.stages.get(key=world.names["writing"])
    for job in (results.refresh(study), scans.request(writing)):
        running.execute(running.claim(job.pk))
    study.refresh_from_db()
    world.names["plots"] = next(iter(study.results["plots"]))
    updating.update(version)
    Standing.objects.update(plot=b"%PDF")
    Checkpoint.objects.update(trade_off_svg=b"<svg/>", trade_off_pdf=b"%PDF")
