"""The people of an invented campaign, and the accounts of their work. Needs Django set up."""

import random
from collections import Counter, defaultdict
from datetime import datetime, timedelta
from typing import Any

from django.contrib.auth.models import User
from django.utils import timezone

from annotation import projects
from annotation.models import Assignment, Desk, Member, Project, Response, Role, Shift, Stage
from annotation.task_types.base import Json
from perf.rows import Rows

SPAN = timedelta(days=60)
CREW = 12  # at work in one hour
ONE_CARELESS_IN = 20
FLAGGED, LEAD_AT_WORK = 0.01, 0.03
FIRST_NAMES = [
    "amira",
    "bruno",
    "chen",
    "dora",
    "emeka",
    "freya",
    "goran",
    "hana",
    "ivo",
    "jun",
    "kofi",
    "lena",
    "mateo",
    "noor",
]
NOTES = ["This sentence is cut off.", "Not about this aspect.", "The review is not in English."]


class Workforce:
    def __init__(self, project: Project, size: int, rows: Rows, rng: random.Random) -> None:
        self.rows, self.rng, self.lead = rows, rng, project.members.get()
        people = [self._hire(project, number) for number in range(size)]
        self.careless = people[::ONE_CARELESS_IN]
        self.careful = [person for person in people if person not in self.careless]
        self.desks: dict[tuple[int, int], Desk] = {}
        self.shifts: dict[tuple[int, int, datetime], Counter[str]] = defaultdict(Counter)
        self.responses = 0
        self.began = self.now = timezone.now() - SPAN - timedelta(hours=1)
        self.crew = [self.lead, *self.careful[:CREW]]
        self.clicker = self.careless[0]

    def _hire(self, project: Project, number: int) -> Member:
        user = User.objects.create_user(f"{self.rng.choice(FIRST_NAMES)}.{project.slug}{number}")
        return projects.add_member(project, user=user, role=Role.ANNOTATOR)

    def move_to(self, progress: float) -> None:
        """Set the clock. People come and go, so each hour's crew is from those around by then."""
        before, self.now = self.hour, self.began + SPAN * min(progress, 1)
        if self.hour != before:
            around = max(len(self.careful) // 5, CREW + 4)
            first = int(min(progress, 1) * (len(self.careful) - around))
            self.crew = self.rng.sample(self.careful[first : first + around], CREW)
            self.crew += [self.lead] * (self.rng.random() < LEAD_AT_WORK)
            self.clicker = self.rng.choice(self.careless)

    @property
    def hour(self) -> datetime:
        return self.now.replace(minute=0, second=0, microsecond=0)

    def desk(self, member: Member, stage: Stage) -> Desk:
        if (place := (member.pk, stage.pk)) not in self.desks:
            self.desks[place] = Desk(member=member, stage=stage)
        return self.desks[place]

    def hand(self, member: Member, stage: Stage, task: int, state: str, **columns: Any) -> int:
        return self.rows.add(
            Assignment,
            task_id=task,
            stage_id=stage.pk,
            member_id=member.pk,
            state=state,
            flag=self.rng.choice(NOTES) if self.rng.random() < FLAGGED else "",
            handed_at=self.now,
            guidelines_version=1,
            **columns,
        )

    def submit(
        self,
        member: Member,
        stage: Stage,
        task: int,
        answer: Json,
        state: str,
        *,
        is_practice: bool = False,
        is_edited: bool = False,
        **marks: int,
    ) -> None:
        effort = self._effort(member, is_writing="texts" in answer)
        assignment = self.hand(
            member, stage, task, state, revision=1 + is_edited, **effort, **marks
        )
        stored = {"assignment_id": assignment, "data": answer, "created_at": self.now}
        self.rows.add(Response, revision=1, guidelines_version=1, **stored, **effort)
        if is_edited:
            self.rows.add(Response, revision=2, edited_by_id=self.lead.pk, **stored)
        self.responses += 1 + is_edited
        desk, shift = self.desk(member, stage), self.shifts[member.pk, stage.pk, self.hour]
        desk.last_at = self.now
        desk.practice_seconds += effort["seconds"] * is_practice
        gains = {"practised" if is_practice else "done": 1, "seconds": effort["seconds"]}
        for name, more in gains.items():
            vars(desk)[name] += more
            shift[name] += more

    def _effort(self, member: Member, *, is_writing: bool) -> dict[str, Any]:
        haste = 10 if member is self.clicker else 1
        seconds = round((300 if is_writing else 25) * self.rng.lognormvariate(0, 0.4) / haste, 1)
        return {"seconds": seconds, "pasted": self.rng.random() ** 20 if is_writing else None}

    def close_accounts(self) -> None:
        Desk.objects.bulk_create(self.desks.values())
        for (member, stage, hour), totals in self.shifts.items():
            self.rows.add(Shift, member_id=member, stage_id=stage, hour=hour, **totals)
        reason = "Sentence labelling: 9 of 20 answers were right in their last 7 hidden checks."
        Member.objects.filter(pk__in=[m.pk for m in self.careless]).update(stop_reason=reason)
