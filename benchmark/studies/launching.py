"""Opening a study to judges, and closing it."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from math import isfinite

from django.db import transaction
from django.utils import timezone

from annotation import items, task_types
from annotation.comparative.sentences import labelled_by_part
from annotation.engine import standalone
from annotation.models import Member, Stage
from benchmark.models import Run, Study, Trial, Version
from benchmark.studies import payloads, planning
from benchmark.studies.design import Design, Method
from benchmark.task_types.questionnaire import Questionnaire
from jobs.queue import enqueue
from modeling.errors import InputError
from modeling.progress import Progress, silent
from modeling.studies import power, tuples
from modeling.text import sentences

JOB = "benchmark.study_launch"
REFERENCES = "References"
MAX_TASKS = 10_000
LEASE_MINUTES = 30


@dataclass(frozen=True)
class Forecast:
    method: Method
    examples: int
    tasks: int
    judgments: int
    detectable: str


def name_systems(runs: list[Run], *, with_references: bool) -> list[planning.System]:
    titles = Counter([*(run.title for run in runs), REFERENCES])
    named = [
        {"name": run.title if titles[run.title] == 1 else str(run), "run": run.pk} for run in runs
    ]
    return named + [{"name": REFERENCES, "run": None}] * with_references


def forecast(version: Version, systems: list[planning.System], design: Design) -> list[Forecast]:
    """Return how much work a study is, and the smallest difference that it is likely to find."""
    by_method = defaultdict(list)
    for screen in _checked_plan(version, systems, design):
        by_method[screen.method].append(screen)
    return [_forecast(Method(m), by_method[m], len(systems), design) for m in design.methods]


def _forecast(
    method: Method, screens: list[planning.Screen], systems: int, design: Design
) -> Forecast:
    examples = len({screen.case.entry.pk for screen in screens})
    tasks = sum(screen.is_asked for screen in screens)
    # Kinds of summary are compared apart, so the kind with the fewest judgments sets the limit.
    if method == Method.BEST_WORST:
        points = power.detectable_best_worst(
            examples=examples,
            screens_per_example=tuples.screens_per_example(systems, design.per_screen),
            systems=systems,
            per_screen=min(systems, design.per_screen),
            judges=design.judges,
        )
        detectable = f"{points:.0f} points, on a scale of −100 to 100"
    else:
        is_rating = method == Method.RATINGS
        sizes = [1 if is_rating else len(sentences(s.text(s.shown[0]))) for s in screens]
        size = sorted(sizes)[len(sizes) // 4]
        spread = 4 if is_rating else 100
        points = power.detectable_grade(
            examples=examples,
            grades_per_example=size,
            judges=design.judges,
            spread=spread,
            systems=systems,
        )
        detectable = (
            f"{points:.2f}, on a scale of 1 to 5" if is_rating else f"{points:.0f} points in 100"
        )
    verdict = detectable if isfinite(points) else "None: that is too few examples or judges"
    return Forecast(method, examples, tasks, tasks * design.judges, verdict)


def _checked_plan(
    version: Version, systems: list[planning.System], design: Design
) -> list[planning.Screen]:
    screens = planning.plan(version, systems, design)
    example = screens[0].case.example
    if Method.OVERLAP in design.methods and example.is_product:
        raise InputError("Content overlap compares the three summaries of a pair.")
    if Method.SUPPORT in design.methods and not all(s.passages for s in example.sources):
        raise InputError("Content support needs sources, and this dataset has none.")
    if len(screens) > MAX_TASKS:
        raise InputError(f"That is {len(screens):,} tasks, and a study can have {MAX_TASKS:,}.")
    return screens


@transaction.atomic
def create(
    version: Version, *, name: str, systems: list[planning.System], design: Design, author: Member
) -> Study:
    """Record a study, and have a worker make its tasks."""
    study = version.studies.create(
        name=name, author=author, systems=systems, design=design.stored()
    )
    study.job = enqueue(
        JOB,
        title="Make a study's tasks",
        scope=version.project.job_scope,
        arguments={"study_id": study.pk},
        link=study.get_absolute_url(),
    )
    study.save(update_fields=["job"])
    return study


def launch(study: Study, progress: Progress = silent) -> None:
    """Make all of a study's tasks at once. Of any number of attempts, one makes them."""
    design, project = Design.load(study.design), study.version.project
    wanted = {system["run"] for system in study.systems} - {None}
    if study.version.runs.filter(pk__in=wanted).count() < len(wanted):
        raise InputError("One of this study's runs has been removed.")
    screens = _checked_plan(study.version, study.systems, design)
    keys = {screen.case.entry.key for screen in screens}
    annotated = list(project.items.filter(key__in=keys, is_imported=False))
    labelled = {item.key: labelled_by_part(item) for item in annotated}
    references = {system["name"] for system in study.systems if not system["run"]}
    writers = {item.key: items.writers(item) for item in annotated}
    requests = []
    for done, screen in enumerate(asked := [screen for screen in screens if screen.is_asked]):
        progress(done, len(asked), "Making screens")
        key = screen.case.entry.key
        # A run's output may be a copy of a reference, which its writer would know just as well.
        written = {
            " ".join(t.split()) for texts in screen.case.example.references.values() for t in texts
        }
        shows_reference = any(
            references & set(g) or screen.text(g) in written for g in screen.shown
        )
        barred = writers.get(key, []) if shows_reference else []
        requests.append(
            standalone.Request(payloads.payload(screen, design, labelled.get(key, {})), barred)
        )
    _store(study, design, screens, requests)


@transaction.atomic
def _store(
    study: Study, design: Design, screens: list[planning.Screen], requests: list[standalone.Request]
) -> None:
    project = study.version.project
    project.lock()
    if not Study.objects.filter(pk=study.pk, launched_at=None, closed_at=None).update(
        launched_at=timezone.now()
    ):
        return
    asked = list(zip((screen for screen in screens if screen.is_asked), requests, strict=True))
    trials = [_trial(study, screen) for screen in screens if not screen.is_asked]
    for method in design.methods:
        stage = _stage(study, Method(method), design)
        own = [(screen, request) for screen, request in asked if screen.method == method]
        tasks = standalone.add_tasks(stage, [request for _, request in own])
        trials += [
            _trial(study, screen, task.pk) for (screen, _), task in zip(own, tasks, strict=True)
        ]
    Trial.objects.bulk_create(trials, batch_size=500)


def _trial(study: Study, screen: planning.Screen, task_id: int | None = None) -> Trial:
    place = {"entry": screen.case.entry, "part": screen.part.key, "task_id": task_id}
    return Trial(study=study, method=screen.method, shown=screen.shown, **place)


def _stage(study: Study, method: Method, design: Design) -> Stage:
    """The study's own name stays out of it: people name studies after the systems in them."""
    project = study.version.project
    number = Study.objects.filter(version__project=project, launched_at__isnull=False).count()
    stage = Stage(
        project=project,
        key=f"study-{number}-{method.value.replace('_', '-')}",
        name=f"Study {number}: {method.label}",
        position=project.stages.count(),
        task_type=method.value,
        overlap=design.judges,
        lease_minutes=LEASE_MINUTES,
        is_standalone=True,
    )
    kind = task_types.of(stage)
    stage.guidelines = kind.guidelines if isinstance(kind, Questionnaire) else ""
    stage.save()
    stage.versions.create(number=1, text=stage.guidelines)
    study.stages.add(stage)
    return stage


def may_close(study: Study, member: Member) -> bool:
    return member.is_lead or study.author_id == member.pk


def close_as(study: Study, member: Member) -> None:
    if not may_close(study, member):
        raise InputError("Only a lead or the person who launched a study can close it.")
    close(study)


@transaction.atomic
def close(study: Study) -> None:
    """Ask nobody else, and fix the judgments as they are."""
    study.version.project.lock()
    Study.objects.filter(pk=study.pk, closed_at=None).update(closed_at=timezone.now())
    for stage in study.stages.all():
        standalone.close(stage)
