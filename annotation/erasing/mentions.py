"""The places where a name can stand besides its account: notes, jobs, logs and sessions."""

import re
from collections.abc import Iterable
from typing import Any

from django.contrib.auth import SESSION_KEY
from django.contrib.auth.models import User
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.db.models import QuerySet

from annotation import project_jobs
from annotation.models import LogStep, Member
from jobs.models import LogLine

# What a session holds only until its next page has shown it.
PASSING = ("_messages", "new-link-")


def as_whole_words(names: Iterable[str]) -> re.Pattern[str]:
    """“ann” is in “tasks of ann.”, but not in “annotate” or “ann.lee”."""
    choices = "|".join(map(re.escape, names))
    return re.compile(rf"(?<![\w.@+-])(?:{choices})(?![\w@+-]|\.\w)")


def replace(member: Member, names: list[str]) -> None:
    """Put a member's pseudonym wherever their project's jobs and logs have one of their names."""
    jobs, pattern = project_jobs.of(member.project), as_whole_words(names)
    places: list[tuple[QuerySet[Any], str]] = [
        *((jobs, column) for column in ("title", "note", "error")),
        (LogLine.objects.filter(job__in=jobs), "text"),
        (member.project.log.all(), "summary"),
    ]
    for rows, column in places:
        for pk, text in list(rows.values_list("pk", column)):
            if pattern.search(text):
                rows.filter(pk=pk).update(**{column: pattern.sub(member.pseudonym, text)})


def drop_notes(member: Member) -> None:
    """Clear their drafts, flags and comments, with the copies that the log keeps for undoing."""
    notes = {"editor": "", "flag": "", "comment": ""}
    member.assignments.exclude(draft__isnull=True, **notes).update(draft=None, **notes)
    theirs = set(map(str, member.assignments.values_list("pk", flat=True)))
    for step in LogStep.objects.filter(task__assignments__member=member, changes__isnull=False):
        changed = step.changes["assignments"] if step.changes else {}
        copies = [(changed[pk], name) for pk in theirs & changed.keys() for name in notes]
        if copies := [(row, name) for row, name in copies if name in row]:
            for row, name in copies:
                row[name] = ["", ""]
            step.save(update_fields=["changes"])


def clear_sessions(user: User) -> None:
    """End an account's sessions, and drop any notice about it that waits in somebody else's."""
    pattern, store = as_whole_words([user.username]), SessionStore()
    for session in Session.objects.all():
        data = session.get_decoded()
        notices = [k for k in data if k.startswith(PASSING) and pattern.search(str(data[k]))]
        if data.get(SESSION_KEY) == str(user.pk):
            session.delete()
        elif notices:
            kept = store.encode({key: data[key] for key in data if key not in notices})
            Session.objects.filter(pk=session.pk).update(session_data=kept)
