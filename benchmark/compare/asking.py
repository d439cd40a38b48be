"""Each question is a job, and its answer is that job's result."""

from dataclasses import asdict

from django.db import transaction
from django.db.models import QuerySet

from annotation.models import Member, Project
from benchmark.compare.questions import Question
from jobs import queue
from jobs.models import RETRYABLE, Job, State, Worker

JOB = "benchmark.compare"
ANSWERS_KEPT = 500  # for each project
FAILURES_KEPT = 50  # long enough to be read by whoever asked


def jobs_of(project: Project) -> QuerySet[Job]:
    return Job.objects.filter(scope=_scope(project))


def _scope(project: Project) -> str:
    """A scope of their own keeps them off the project's Jobs page."""
    return f"{project.job_scope}:compare"


def latest(project: Project, question: Question) -> Job | None:
    asked = jobs_of(project).filter(arguments__digest=question.digest)
    # One that was told to stop may have finished all the same.
    return asked.filter(state=State.SUCCEEDED).first() or asked.order_by("pk").last()


@transaction.atomic
def ask(member: Member, question: Question) -> Job:
    """Return the job that has or will have the answer. A person has one waiting at a time."""
    project = member.project
    project.lock()
    others = jobs_of(project).exclude(arguments__digest=question.digest)
    queue.withdraw(others.filter(arguments__askers=[member.pk]))
    job = latest(project, question)
    if job is None or job.can_retry or (job.is_active and job.is_cancelling):
        _forget_oldest(project)
        return queue.enqueue(
            JOB,
            title="Summaries for the Compare page",
            scope=_scope(project),
            arguments={
                "question": asdict(question),
                "digest": question.digest,
                "askers": [member.pk],
            },
        )
    if job.is_active and member.pk not in job.arguments["askers"]:
        job.arguments["askers"].append(member.pk)  # Neither can now drop it for the other.
        job.save(update_fields=["arguments"])
    return job


def _forget_oldest(project: Project) -> None:
    for states, kept in (([State.SUCCEEDED], ANSWERS_KEPT - 1), (RETRYABLE, FAILURES_KEPT)):
        ended = jobs_of(project).filter(state__in=states)
        ended.filter(
            pk__in=list(ended.order_by("-pk").values_list("pk", flat=True)[kept:])
        ).delete()


def in_the_way(job: Job) -> Job | None:
    """Return a long job that a waiting question stands behind, if no worker is free of one."""
    if job.state != State.QUEUED:
        return None
    long_ones = Job.objects.filter(state=State.RUNNING, queue=job.queue).exclude(kind=JOB)
    if long_ones.count() < Worker.present(job.queue).count():
        return None
    return long_ones.order_by("started_at").first()
