"""A stage's guidelines, and their versions."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher

from django.db import transaction

from annotation.models import Guideline, Member, Stage
from annotation.quality.markup import html
from annotation.review import log
from modeling.errors import InputError

__all__ = ["html", "revise"]

MAX_CHARACTERS = 30_000


class Overtaken(InputError):
    """Somebody else saved a version after the one that an edit began from."""


@dataclass(frozen=True)
class Change:
    """Neighbouring lines that differ, as runs of words that were kept, removed or added."""

    runs: list[tuple[str, str]]


def tidy(text: str) -> str:
    """Browsers send line ends as CR LF, which must not count as a change."""
    text = "\n".join(text.strip().splitlines())
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            f"The guidelines have {len(text):,} characters. The limit is {MAX_CHARACTERS:,}."
        )
    return text


@transaction.atomic
def revise(
    stage: Stage, text: str, author: Member | None, *, based_on: int | None = None
) -> Guideline:
    """Store a new version, unless nothing has changed. `based_on` is the one that was edited."""
    if not (text := tidy(text)):
        raise InputError("The guidelines are empty. Write what annotators should do.")
    stage.project.lock()
    stage.refresh_from_db(fields=["guidelines", "guidelines_version"])
    newest, _ = stage.versions.get_or_create(
        number=stage.guidelines_version, defaults={"text": stage.guidelines}
    )
    if text.splitlines() == stage.guidelines.strip().splitlines():
        return newest
    if based_on not in (None, newest.number):
        raise Overtaken(f"Version {newest.number} was saved while you edited version {based_on}.")
    stage.guidelines, stage.guidelines_version = text, newest.number + 1
    stage.save(update_fields=["guidelines", "guidelines_version"])
    summary = f"{stage}: saved version {stage.guidelines_version} of the guidelines."
    log.record(stage.project, author, summary)
    return stage.versions.create(number=stage.guidelines_version, text=text, author=author)


def restore(version: Guideline, author: Member) -> Guideline:
    """Going back makes a new version, since responses name the ones in between."""
    return revise(version.stage, version.text, author)


def news(version: Guideline) -> list[Change]:
    """Return what a version changed in the one before it."""
    before = version.stage.versions.filter(number=version.number - 1).first()
    return changes(before.text, version.text) if before else []


def changes_since(stage: Stage, number: int) -> list[Change]:
    then = stage.versions.filter(number=number).first()
    return changes(then.text, stage.guidelines) if then else []


def changes(old: str, new: str) -> list[Change]:
    before, after = old.splitlines(), new.splitlines()
    return [
        Change(_runs("\n".join(before[i:j]), "\n".join(after[k:m])))
        for action, i, j, k, m in SequenceMatcher(None, before, after).get_opcodes()
        if action != "equal" and "".join(before[i:j] + after[k:m]).strip()
    ]


def _runs(old: str, new: str) -> list[tuple[str, str]]:
    before, after = (re.findall(r"\S+\s*", text) for text in (old, new))
    matcher = SequenceMatcher(None, [w.strip() for w in before], [w.strip() for w in after])
    runs = []
    for action, i, j, k, m in matcher.get_opcodes():
        removed, added = "".join(before[i:j]), "".join(after[k:m])
        runs += [("kept", added)] if action == "equal" else [("removed", removed), ("added", added)]
    return [(kind, text) for kind, text in runs if text]
