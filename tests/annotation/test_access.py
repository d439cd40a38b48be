"""Walks every address of a project, so that a new page cannot forget to authorise."""

import re

import pytest
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from annotation import projects
from annotation.accounts import members
from annotation.models import Role
from tests.fixtures.work import take


def routes(patterns, prefix=""):
    for pattern in patterns:
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, prefix + str(pattern.pattern))
        else:
            yield prefix + str(pattern.pattern)


def project_addresses():
    for route in routes(get_resolver().url_patterns):
        if "<slug:slug>" in route:
            route = route.replace("<slug:slug>", "hotels").replace("<slug:stage>", "label")
            yield "/" + re.sub("<[^>]+>", "1", route)


def statuses(client, address):
    return {getattr(client, method)(address).status_code for method in ("get", "post")} - {405}


def test_an_outsider_and_a_removed_member_find_nothing(project, outsider, annotator, client_for):
    members.update(annotator, role=Role.ANNOTATOR, is_active=False)
    addresses = list(project_addresses())
    assert len(addresses) > 50
    for client in map(client_for, (outsider, annotator)):
        assert project.name not in client.get("/").text
        assert [a for a in addresses if statuses(client, a) != {404}] == []


def test_a_visitor_must_sign_in(project):
    for address in project_addresses():
        assert statuses(Client(), address) == ({403} if "/api/" in address else {302}), address


@pytest.mark.parametrize(
    ("role", "areas"),
    [(Role.ANNOTATOR, "/work/|/api/"), (Role.RESEARCHER, "/datasets/|/jobs/|/compare/")],
)
def test_a_role_is_kept_to_its_own_pages(join, client_for, role, areas):
    client = client_for(join("member", role))
    others = [a for a in project_addresses() if not re.search(f"{areas}|hotels/$", a)]
    assert [a for a in others if statuses(client, a) != {403}] == []


def test_the_lead_of_another_project_cannot_reach_rows_by_id(
    labelling, annotator, outsider, client_for, new_pair
):
    item, task = new_pair(), take(annotator, labelling)
    projects.create(name="Other", slug="other", workflow="comparative", lead=outsider)
    rows = {"item_remove": item, "review_task": task, "member_reset": annotator}
    for name, row in (rows | {"member_change": annotator, "pair": item}).items():
        assert client_for(outsider).post(reverse(name, args=["other", row.pk])).status_code == 404
