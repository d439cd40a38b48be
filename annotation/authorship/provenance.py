"""Counting whose work a set of items rests on."""

from collections import defaultdict
from collections.abc import Sequence

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery

from annotation import task_types
from annotation.models import Assignment, Project, Response, Sentence, Task
from modeling.authorship.outliers import MOSTLY_PASTED
from modeling.exports.provenance import Record, StageWork

ITEMS_A_QUERY = 500


def record(project: Project, item_ids: Sequence[int]) -> Record:
    stages = {
        stage.pk: StageWork(stage.name, task_types.of(stage).is_writing, stage.weighs_voters)
        for stage in project.workflow_stages
    }
    found = Record(list(stages.values()))
    authors: dict[tuple[int, bool], set[int]] = defaultdict(set)
    for first in range(0, len(item_ids), ITEMS_A_QUERY):
        batch = item_ids[first : first + ITEMS_A_QUERY]
        tasks = Task.objects.filter(item__in=batch).exclude(state=Task.State.RETIRED)
        _count_sentences(found, batch)
        _count_rulings(stages, tasks)
        for stage, member, is_model, pasted, is_edited in _responses(tasks):
            authors[stage, is_model].add(member)
            _count_response(stages[stage], is_model, pasted, is_edited)
    for pk, work in stages.items():
        work.people, work.models = len(authors[pk, False]), len(authors[pk, True])
    return found


def _count_sentences(found: Record, item_ids: Sequence[int]) -> None:
    grouped = Sentence.objects.filter(side__item__in=item_ids).exclude(aspect=None)
    by_lead = Q(confidence=None) | Q(move__isnull=False)
    counts = grouped.aggregate(every=Count("pk"), by_lead=Count("pk", filter=by_lead))
    found.sentences += counts["every"]
    found.sentences_by_lead += counts["by_lead"]


def _count_rulings(stages: dict[int, StageWork], tasks: QuerySet[Task]) -> None:
    touched = tasks.filter(Q(decision__isnull=False) | Q(corrections__isnull=False))
    for stage, decision, corrections in touched.values_list("stage", "decision", "corrections"):
        stages[stage].ruled += bool(decision or corrections)


def _responses(tasks: QuerySet[Task]) -> list[tuple[int, int, bool, float | None, bool]]:
    """Pasting is that of the author's own newest revision, which a lead's edit starts from."""
    revisions = Response.objects.filter(assignment=OuterRef("pk"))
    own = revisions.filter(edited_by=None).order_by("-revision").values("pasted")[:1]
    edits = revisions.filter(edited_by__isnull=False)
    counted = Assignment.objects.filter(task__in=tasks, state=Assignment.State.COUNTED)
    rows = counted.annotate(share=Subquery(own), is_edited=Exists(edits))
    return list(rows.values_list("stage", "member", "member__is_model", "share", "is_edited"))


def _count_response(work: StageWork, is_model: bool, pasted: float | None, is_edited: bool) -> None:
    work.by_models += is_model
    work.by_people += not is_model
    work.edited += is_edited
    if pasted is not None and not is_model:
        work.recorded += 1
        work.pasted += pasted
        work.mostly_pasted += pasted >= MOSTLY_PASTED
