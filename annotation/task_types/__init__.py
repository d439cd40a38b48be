"""The kinds of screen that a stage can show."""

from annotation.models import Stage
from annotation.task_types.base import TaskType
from annotation.task_types.qa_rewriting import QaRewriting
from annotation.task_types.question_matching import QuestionMatching
from annotation.task_types.sentence_labelling import SentenceLabelling
from annotation.task_types.summary_polishing import SummaryPolishing
from annotation.task_types.summary_writing import SummaryWriting

_registered: dict[str, TaskType] = {}


def register(task_type: TaskType) -> None:
    _registered[task_type.name] = task_type


def of(stage: Stage) -> TaskType:
    return _registered[stage.task_type]


register(SentenceLabelling())
register(SummaryWriting())
register(QaRewriting())
register(SummaryPolishing())
register(QuestionMatching())
