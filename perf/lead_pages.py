"""Every page that a lead can open, found from the URL patterns. Needs Django set up."""

import re
from collections.abc import Iterator
from typing import Any

from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from annotation import project_jobs, projects
from annotation.accounts import links
from annotation.engine.queues import QUEUES
from annotation.models import Check, CrowdLink, Project, Role, Seed, Task, Visit
from benchmark.models import Run, Study
from perf.routes import flattened

PROJECT = "projects/<slug:slug>/"
ARGUMENT = re.compile(r"([\w-]*)/<\w+:(\w+)>")
LAST_PAGE = "page=999999"
# Other views of a page, by its URL's name. The names in braces are those of `_examples`.
QUERIES = {
    "tasks": [
        "q=breakfast",
        "q=zürich+balcony",
        "q=nowhere",
        "q={review}",
        "stage=write",
        "state=tied",
        "aspect=food&low_agreement=on",
        "person={pseudonym}",
        "item={pairs}",
        "flagged=on",
        "stale=on",
        "edited=on",
        "after={review}",
    ],
    "review": [f"queue={key}" for key in QUEUES],
    "log": ["name=owner", "name={pseudonym}"],
    "imports": [LAST_PAGE, "search=lyon", "search=nowhere"],
    "pairs": ["state=", "state=done", f"state=&{LAST_PAGE}"],
    "aspects": ["q=breakfast", "view=unsure", "pair={pairs}", LAST_PAGE, "everywhere=on"],
    "pairs_supply": ["reviews=3&min_words=1&max_words=150&seed=0&count=20"],
    "pairs_suggest": ["a=nowhere"],
    "people": [LAST_PAGE, "q=1", "sort=-done"],
    "pay": [LAST_PAGE],
    "jobs": [LAST_PAGE],
    "work_history": [LAST_PAGE],
    "version": [LAST_PAGE],
    "examples": [LAST_PAGE],
}
NOT_TIMED = {
    "compare_status",  # needs a model at work
    "run_curve",  # needs a trained model
    "upload",  # shows one uploaded file
    "aspect_skipped",  # shows one uploaded file
    "too_few",  # shows one stored list
}


class MissingExample(Exception):
    pass


def survey(slug: str) -> dict[str, dict[str, Any]]:
    """Return each page's path and its number of queries, by a label that holds no id."""
    client = Client(SERVER_NAME="localhost")
    client.force_login(links.owner())
    found = {}
    for label, path in _addresses(slug, client):
        client.get(path)  # The first visit may store something, or start a job.
        with CaptureQueriesContext(connection) as queries:
            status = client.get(path).status_code
        if status == 200:
            found[label] = {"path": path, "queries": len(queries)}
        elif status >= 400:
            raise MissingExample(f"{path} answered {status}.")
    return found


def _addresses(slug: str, client: Client) -> Iterator[tuple[str, str]]:
    """A page is shown for the campaign or, if that lacks what it shows, for a sample project."""
    examples = [_examples(projects.find(name)) for name in (slug, "demo", "demo-qa")]
    yield "/", "/"
    for route, pattern in flattened():
        is_page = route.startswith(PROJECT) and route.endswith("/")  # The rest are downloads.
        if not is_page or pattern.name in NOT_TIMED or not _takes_get(route, slug, client):
            continue
        permission = pattern.callback.permission  # type: ignore[attr-defined]
        if Role.LEAD not in permission.roles:
            continue
        fitting = [known for known in examples if permission.workflow in ("", known["workflow"])]
        path, known = _filled(route, fitting)
        label = re.sub(r"<\w+:", "<", route.removeprefix(PROJECT)) or "overview"
        yield label, path
        for query in QUERIES.get(pattern.name or "", []):
            yield f"{label}?{query}", f"{path}?{query.format(**known)}"


def _takes_get(route: str, slug: str, client: Client) -> bool:
    path = re.sub(r"<[^>]+>", "0", route.replace("<slug:slug>", slug))
    return client.get(f"/{path}").status_code != 405


def _filled(route: str, examples: list[dict[str, Any]]) -> tuple[str, dict[str, Any]]:
    for known in examples:
        path = route
        for argument in ARGUMENT.finditer(route):
            folder, name = argument.groups()
            value = known.get(f"{folder}/{name}") or known.get(folder) or known.get(name)
            path = path.replace(argument[0], f"{folder}/{value}") if value else path
        if "<" not in path:
            return f"/{path}", known
    raise MissingExample(f"Give perf.lead_pages an example for {route}")


def _examples(project: Project) -> dict[str, Any]:
    """Return a value for each kind of argument, by the folder before it, its name, or both."""

    def last(rows: Any, column: str = "pk") -> Any:
        return rows.order_by("pk").values_list(column, flat=True).last()

    stage = project.workflow_stages[0]
    busiest = stage.desks.filter(member__role=Role.ANNOTATOR).latest("done").member
    item = last(project.items.filter(state="done"))
    return {
        "workflow": project.workflow,
        "projects": project.slug,
        "stage": stage.key,
        "writing": project.workflow_stages[1].key,
        "import": last(project.imports),
        "entities": last(project.entities),
        "pairs": item,
        "products": item,
        "seeds": last(Seed.objects.filter(item=item)),
        "list": last(project.aspects),
        "people": busiest.pk,
        "pseudonym": busiest.pseudonym,
        "review": last(Task.objects.filter(item=item, stage=stage)),
        "task": last(project.members.get(role=Role.LEAD).assignments.filter(stage=stage), "task"),
        "checks": last(Check.objects.filter(stage=stage, task__assignments__member=busiest)),
        "crowd": CrowdLink.objects.filter(stage=stage).values_list("pk", flat=True).first(),
        "guidelines": 1,
        "step": "consent",
        "visits": last(Visit.objects.filter(link__stage=stage)),
        "sheets": last(project.payouts, "number"),
        "jobs": last(project_jobs.of(project)),
        "datasets": last(project.versions, "number"),
        "runs": last(Run.objects.filter(version__project=project)),
        "studies": last(Study.objects.filter(version__project=project)),
    }
