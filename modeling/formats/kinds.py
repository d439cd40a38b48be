"""The two kinds of corpus. A project's workflow settles which one its imports read."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Kind:
    workflow: str
    holds: str
    required: tuple[str, ...]  # the fields that a table must have
    optional: tuple[str, ...]

    @property
    def fields(self) -> tuple[str, ...]:
        return self.required + self.optional

    @property
    def where_it_belongs(self) -> str:
        return f"{self.holds}, which belong in a project with the workflow {self.workflow}"


REVIEWS = Kind("comparative", "reviews", ("entity", "text"), ("id", "name", "region"))
QA_PAIRS = Kind(
    "qa",
    "questions and answers",
    ("entity", "question", "answer"),
    ("id", "name", "category", "question_id", "question_type"),
)
KINDS = {kind.workflow: kind for kind in (REVIEWS, QA_PAIRS)}
