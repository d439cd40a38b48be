"""Giving each sentence of the pairs that have not started an aspect."""

from annotation.models import Project
from modeling.progress import Progress, silent


def request_grouping(project: Project):
    return None


def latest_grouping(project: Project):
    return None


def group_sentences(project: Project, progress: Progress = silent) -> None:
    raise NotImplementedError
