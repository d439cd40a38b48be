"""Training a project's classifier and keeping it. For jobs and commands: this loads NumPy."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import partial
from tempfile import TemporaryFile
from uuid import uuid4

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import F

from annotation.aspects.changes import locked, training_of
from annotation.aspects.definitions import definition_of
from annotation.models import Aspect, AspectLabel, AspectTraining, Project
from modeling.aspects.classifier import Classifier
from modeling.aspects.definitions import Label, comparable
from modeling.aspects.training import train
from modeling.embeddings import DEFAULT_ENCODER
from modeling.errors import InputError
from modeling.progress import Progress


@dataclass(frozen=True)
class ProjectClassifier:
    project: Project
    classifier: Classifier
    aspects: Sequence[Aspect]  # in the order of the classifier's own names, which may be older
    revision: int  # of the aspects and labels that it learnt from

    def place(self, texts: Sequence[str], progress: Progress) -> list[tuple[Aspect, int | None]]:
        """Return each text's aspect and the confidence in it. A labelled text takes its label."""
        by_name = dict(zip(self.classifier.aspects, self.aspects, strict=True))
        labelled = {comparable(text): aspect for text, aspect in _labels(self.aspects)}
        return [
            (given, None)
            if (given := labelled.get(comparable(text)))
            else (by_name[choice.aspect], round(100 * choice.confidence))
            for text, choice in zip(texts, self.classifier.classify(texts, progress), strict=True)
        ]


def current(project: Project, progress: Progress) -> ProjectClassifier:
    """Return the stored classifier or, if none knows the present aspects, train one."""
    training = training_of(project)
    aspects = Aspect.objects.filter(project=project).in_bulk()
    if set(training.aspect_ids) != set(aspects) or not training.file:
        return retrain(project, progress)
    try:
        with training.file.open("rb") as file:
            classifier = Classifier.load(file)
    except FileNotFoundError:  # a retraining has just replaced it, or a backup left it out
        return retrain(project, progress)
    ordered = [aspects[pk] for pk in training.aspect_ids]
    return ProjectClassifier(project, classifier, ordered, training.trained_revision)


def retrain(project: Project, progress: Progress) -> ProjectClassifier:
    # The revision is read first, so that a change made meanwhile is never taken as learnt.
    training = training_of(project)
    aspects = list(Aspect.objects.filter(project=project))
    if not aspects:
        raise InputError(f"{project} has no aspects.")
    classifier, report = train(
        [definition_of(aspect) for aspect in aspects],
        [Label(text, aspect.name) for text, aspect in _labels(aspects)],
        model=training.encoder or DEFAULT_ENCODER,
        progress=progress,
    )
    trained = ProjectClassifier(project, classifier, aspects, training.revision)
    _keep(trained, asdict(report))
    return trained


def _labels(aspects: Sequence[Aspect]) -> list[tuple[str, Aspect]]:
    """Return the labels in rising order of authority: older files, newer files, then moves."""
    by_id = {aspect.pk: aspect for aspect in aspects}
    labels = AspectLabel.objects.filter(aspect__in=by_id)
    ordered = labels.order_by(F("file").asc(nulls_last=True), "pk")
    return [(text, by_id[pk]) for text, pk in ordered.values_list("text", "aspect")]


def _keep(trained: ProjectClassifier, report: dict[str, object]) -> None:
    with TemporaryFile() as file:
        trained.classifier.save(file)
        name = default_storage.save(f"aspects/{uuid4().hex}.npz", File(file))
    with locked(trained.project):
        earlier = training_of(trained.project)
        is_newest = AspectTraining.objects.filter(
            pk=earlier.pk, trained_revision__lte=trained.revision
        ).update(
            file=name,
            aspect_ids=[aspect.pk for aspect in trained.aspects],
            report=report,
            trained_revision=trained.revision,
        )
        if unused := earlier.file.name if is_newest else name:
            transaction.on_commit(partial(default_storage.delete, unused))
