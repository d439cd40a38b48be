"""What a lead teaches the classifier: moved sentences, and files of labelled ones."""

from collections.abc import Collection
from typing import IO

from django.db.models import QuerySet

from annotation.aspects.changes import locked, mark_stale, open_sentences
from annotation.models import Aspect, AspectLabel, LabelFile, Project, Sentence
from modeling.aspects.labels import read_labels
from modeling.errors import InputError
from modeling.formats.names import storable


def move(project: Project, sentence_ids: Collection[int], aspect_id: int) -> Aspect:
    """Put all of these sentences under an aspect for good, or none of them."""
    with locked(project):
        aspect = project.aspects.filter(pk=aspect_id).first()
        if aspect is None:
            raise InputError("Nothing was moved: that aspect has been deleted.")
        sentences = open_sentences(project).filter(pk__in=sentence_ids)
        texts = dict(sentences.values_list("pk", "text"))
        if len(texts) < len(set(sentence_ids)):
            raise InputError(
                "Nothing was moved: a chosen sentence's pair has been started or removed. "
                "A started pair's tasks are built from its aspects, so those cannot change."
            )
        Sentence.objects.filter(pk__in=texts).update(aspect=aspect, confidence=None)
        AspectLabel.objects.filter(sentence__in=texts).delete()
        AspectLabel.objects.bulk_create(
            AspectLabel(aspect=aspect, text=text, sentence_id=pk) for pk, text in texts.items()
        )
        mark_stale(project)
    return aspect


def moves(project: Project) -> QuerySet[AspectLabel]:
    return AspectLabel.objects.filter(aspect__project=project, file=None)


def forget_moves(project: Project) -> None:
    """Leave the moved sentences where they are, but free for the next regrouping to move."""
    with locked(project):
        moves(project).delete()
        mark_stale(project)


def upload(project: Project, name: str, stream: IO[bytes]) -> LabelFile:
    name = storable(name)
    ids = dict(project.aspects.values_list("name", "pk"))
    table = read_labels(name, stream, list(ids))
    given = [(label.sentence, ids[label.aspect]) for label in table.labels]
    with locked(project):
        if project.aspects.filter(pk__in=ids.values()).count() < len(ids):
            raise InputError(f"An aspect was deleted while {name} was read. Upload it again.")
        present = AspectLabel.objects.filter(file__project=project).values_list("text", "aspect")
        if set(given) <= set(present):
            raise InputError(f"{name} adds nothing: all of its labels have been uploaded before.")
        file = project.label_files.create(name=name, skipped=table.skipped)
        AspectLabel.objects.bulk_create(
            (AspectLabel(file=file, text=text, aspect_id=pk) for text, pk in given), batch_size=2000
        )
        mark_stale(project)
    return file


def remove(file: LabelFile) -> None:
    with locked(file.project):
        file.delete()
        mark_stale(file.project)
