from typing import Any

from benchmark.compare import asking
from benchmark.compare.questions import Question
from jobs.registry import job
from jobs.running import JobContext


@job(asking.JOB, queue="gpu", stays_warm=True)
def compare(context: JobContext, *, question: dict[str, Any], **_: Any) -> dict[str, Any]:
    from benchmark.compare.answering import answer

    return answer(Question.from_json(question), context.progress)
