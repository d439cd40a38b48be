"""Turning checked outputs into runs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from django.db import transaction
from django.utils import timezone

from annotation.models import Member
from benchmark import runs, versions
from benchmark.models import Output, Run, Version
from benchmark.scores.results import HUMAN_NAME
from benchmark.uploads.checking import Candidate, Checked, as_text
from modeling.errors import InputError
from modeling.formats.matching import Fault, Match


def chosen(
    checked: Checked, names: Sequence[str] | None = None, *, accept_faults: bool = False
) -> list[Candidate]:
    """Name each system, in order, and refuse what was not accepted. No name leaves one out."""
    if names is None:
        names = [candidate.name for candidate in checked.candidates]
    if len(names) != len(checked.candidates):
        found = ", ".join(candidate.name for candidate in checked.candidates)
        raise InputError(f"Give one name for each system, in this order: {found}.")
    kept = [replace(c, name=n) for c, n in zip(checked.candidates, names, strict=True) if n]
    findings = replace(checked, candidates=kept).findings()
    if not kept or not all(candidate.match.summaries for candidate in kept):
        raise InputError(f"Nothing was stored.\n{as_text(findings)}")
    if findings["has_faults"] and not accept_faults:
        advice = "Correct the files, or accept these faults with --accept-faults."
        raise InputError(f"Nothing was stored. {advice}\n{as_text(findings)}")
    check_names(checked.version, [candidate.name for candidate in kept])
    return kept


def check_names(version: Version | None, names: Sequence[str]) -> None:
    earlier = [run.title for run in version.runs.all()] if version else []
    counts = Counter(name.casefold() for name in [HUMAN_NAME, *earlier, *names])
    for name in names:
        if len(name) > Run.LONGEST_NAME or not name.isprintable():
            raise InputError(f"A name is one line of at most {Run.LONGEST_NAME} characters.")
        if counts[name.casefold()] > 1:
            raise InputError(f"Another system is called {name} already. Choose another name.")


def version_for(checked: Checked) -> Version:
    return checked.version or versions.without_sources(checked.project, checked.examples)


@transaction.atomic
def store(
    version: Version, candidates: Sequence[Candidate], *, author: Member | None = None
) -> list[Run]:
    version.project.lock()
    check_names(version, [candidate.name for candidate in candidates])
    entry_ids = list(version.entries.values_list("pk", flat=True))
    made = []
    for candidate in candidates:
        match = candidate.match
        run = version.runs.create(
            number=runs.next_number(version),
            name=candidate.name,
            system=Run.UPLOADED,
            split=match.splits[0] if len(match.splits) == 1 else "",
            settings={},
            upload={"files": candidate.files, "splits": match.splits, "faults": _faults(match)},
            author=author,
            finished_at=timezone.now(),
        )
        outputs = [
            Output(run=run, entry_id=entry_ids[position], summaries=summaries)
            for position, summaries in match.summaries.items()
        ]
        Output.objects.bulk_create(outputs, batch_size=1000)
        made.append(run)
    return made


def _faults(match: Match) -> str:
    return ", ".join(
        f"{len(cases):,} {fault}" if fault != Fault.SHIFTED else "outputs that seem out of order"
        for fault, cases in match.faults.items()
    )
