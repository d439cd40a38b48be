"""What stands around a campaign's work, so that no lead page is empty. Needs Django set up."""

from decimal import Decimal

from django.db import transaction

from annotation import projects
from annotation.authorship import scanning
from annotation.dashboard import payouts, rates
from annotation.models import Desk, Member, Payout, Project, Role, Visit
from benchmark import versions
from benchmark.studies import launching
from benchmark.studies.design import Design
from sumbench.demo import ensure_demo

WORKERS_A_LINK = 100


def furnish(slug: str) -> None:
    project = projects.find(slug)
    lead = project.members.get(role=Role.LEAD)
    _enrol_crowd(project)
    _pay(lead)
    scanning.scan(project.workflow_stages.get(key="write"))
    versions.freeze(project)
    _add_samples(lead)


@transaction.atomic
def _enrol_crowd(project: Project) -> None:
    """Four in five of those who labelled came through Prolific."""
    stage = project.workflow_stages.get(key="label")
    desks = [desk for desk in stage.desks.filter(member__role=Role.ANNOTATOR) if desk.pk % 5]
    for first in range(0, len(desks), WORKERS_A_LINK):
        link = stage.crowd_links.create(
            token=f"{project.pk}-{first}",
            name=f"Wave {first // WORKERS_A_LINK + 1}",
            platform="prolific",
            places=2 * WORKERS_A_LINK,
            tasks_each=2000,
            consent="I agree to take part.",
        )
        consent = link.consents.create(text=link.consent)
        for desk in desks[first : first + WORKERS_A_LINK]:
            link.visits.create(consent=consent, **_finished_visit(project, desk))


def _finished_visit(project: Project, desk: Desk) -> dict[str, object]:
    identity = {"platform": "prolific", "platform_id": f"{desk.member_id:024x}"}
    return {
        "worker": project.workers.create(member_id=desk.member_id, **identity),
        "desk": desk,
        "state": Visit.State.COMPLETED,
        "changed_at": desk.last_at,
        "tasks": desk.done,
        "done_at_end": desk.done,
    }


def _pay(lead: Member) -> None:
    labelling, writing = lead.project.workflow_stages
    rates.set_rate(lead, labelling, basis="task", amount=Decimal("0.10"))
    payouts.settle(lead, payouts.draw_up(lead), Payout.State.PAID)
    rates.set_rate(lead, writing, basis="hour", amount=Decimal(15))


def _add_samples(lead: Member) -> None:
    """The sample projects have what this campaign lacks: products, a run and a study."""
    ensure_demo(lead.user)
    version = versions.find(projects.find("demo"))
    systems = launching.name_systems(list(version.runs.all()), with_references=True)
    design = Design(methods=["best_worst"]).stored()
    launching.launch(version.studies.create(name="Sample", systems=systems, design=design))
