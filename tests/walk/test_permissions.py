"""Walks every address of the site as every kind of caller."""

import re
from dataclasses import dataclass, field
from functools import partial

from django.conf import settings
from django.contrib.auth.models import User
from django.db import connection
from django.http import HttpResponse
from django.test import Client, TestCase
from django.urls import path
from rest_framework.views import APIView

from annotation import access
from annotation.access import Audience, Permission
from annotation.accounts import members, tokens
from annotation.crowd import cookies
from annotation.models import Project, Role
from sumbench import urls
from tests.walk import world as worlds
from tests.walk.routes import routes, unstated

METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")
JSON = "application/json"
SIGN_IN = "sent to sign in"
LET_IN = "let in"

# Said a second time here, so that opening an address to more people takes two edits.
OPEN_TO_ANYONE = (
    r"/(healthz|sign-(in|out)/.*|(crowd/)?join/.*|visit/|finish/|api/(schema/|docs/.*)?)"
)
OPEN_TO = {
    Role.ANNOTATOR: r"|stages/|work/.*|pay/mine/"
    r"|stages/[^/]+/(claim/|previous/|history/|guidelines/|tasks/.*)",
    Role.RESEARCHER: r"|stages/|(datasets|versions|checkpoints|outputs|compare|jobs)/.*",
}
CHANGES_AN_ARCHIVE = r".*/(state|copy|copies|erase|preview|markdown|try|feedback|forecast)/"
# The desk is an empty frame that asks the API for its task, and the poll of the Compare page
# answers alike for a job that has ended and for none.
NOTHING_FOUND = {"desk": 200, "compare_status": 204}


@dataclass
class Caller:
    name: str
    role: str | None = None  # in the project that is walked
    cookies: dict = field(default_factory=dict)
    token: str = ""
    is_read_only: bool = False
    prefix: str = ""

    def __str__(self):
        return f"{self.name} by {'token' if self.token else 'cookie'}"

    def send(self, client, method, address, body=""):
        client.cookies.clear()
        client.cookies.load(self.cookies)
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        with worlds.undone():
            reply = client.generic(method, self.prefix + address, body, JSON, headers=headers)
        is_sent_away = reply.get("Location", "").startswith("/sign-in/?next=")
        return SIGN_IN if is_sent_away else reply.status_code


def both_ways(name, user, role=None):
    client = Client()
    client.force_login(user)
    session = {settings.SESSION_COOKIE_NAME: client.session.session_key}
    return [Caller(name, role, session), Caller(name, role, token=secret(user))]


def secret(user, **limits):
    return tokens.issue(user, name="Walk", **limits)[1]


def callers_of(world, twin):
    lead, removed = world.members["lead"], world.members["removed"]
    outsider = User.objects.create_user(f"outsider-{world.project.slug}")
    twin.project.members.create(user=lead.user, role=Role.LEAD, pseudonym=world.project.slug)
    found = [
        *(c for role in Role for c in both_ways(role.value, world.members[role].user, role)),
        *both_ways("removed lead", removed.user),
        *both_ways("lead of another project", twin.members["lead"].user),
        *both_ways("outsider", outsider),
        Caller("visitor"),
        Caller("reader", Role.LEAD, token=secret(lead.user, is_read_only=True), is_read_only=True),
        Caller("lead, kept to another project", token=secret(lead.user, project=twin.project)),
    ]
    members.update(removed, role=Role.LEAD, is_active=False)
    return found


def expected(route, method, caller):
    stated = route.permission(method)
    if stated is Audience.ANYONE:
        return LET_IN
    if not route.is_endpoint and not caller.cookies:
        return SIGN_IN
    if not (caller.cookies or caller.token):
        return 403
    if stated is None:
        return 405
    if isinstance(stated, Permission) and caller.role not in stated.roles:
        return 403 if caller.role else 404
    if caller.token and not route.takes_tokens:
        return 403
    return 403 if caller.is_read_only and method not in access.READING else LET_IN


def is_as_expected(route, method, caller, status):
    wanted = expected(route, method, caller)
    if wanted != LET_IN:
        # A page may refuse a method before it looks at who asks.
        return status == wanted or (status == 405 and not route.is_endpoint and wanted != SIGN_IN)
    if not isinstance(route.permission(method), Permission):
        return status != SIGN_IN and status < 500
    return status not in (SIGN_IN, 401, 403, 404) and status < 500


def methods_for(route, caller):
    """Those who might learn or change most try every method, and the rest those in use."""
    if caller.name in ("outsider", "visitor") and not caller.token:
        return METHODS
    if route.is_endpoint:
        return [method.upper() for method in route.permissions]
    return ("GET", "POST") if caller.cookies or caller.name == "lead" else ()


def in_projects():
    return [route for route in routes() if "<slug:slug>" in route.pattern]


def test_every_address_states_its_permission():
    assert unstated(routes()) == []


def test_an_address_without_a_permission_is_found():
    signed_in = access.open_to(Audience.SIGNED_IN)(lambda request, slug: HttpResponse())
    added = [
        path("page/", lambda request: HttpResponse()),
        path("api/plain/", APIView.as_view()),
        path("projects/<slug:slug>/lax/", signed_in),
    ]
    found = unstated(routes([*urls.urlpatterns, *added]))
    assert found == ["/page/", "/api/plain/", "/projects/<slug:slug>/lax/"]


def test_nothing_is_open_to_more_people_than_was_meant():
    for route in routes():
        rest = route.pattern.partition("<slug:slug>/")[2]
        for stated in route.permissions.values():
            if stated is Audience.ANYONE:
                assert re.fullmatch(OPEN_TO_ANYONE, route.pattern), route.pattern
            elif isinstance(stated, Permission):
                others = set(stated.roles) - {Role.LEAD}
                assert all(re.fullmatch(OPEN_TO[role], rest) for role in others), route.pattern
                assert re.fullmatch(CHANGES_AN_ARCHIVE, "/" + rest) or not stated.when_archived, (
                    rest
                )


class TestWalk(TestCase):
    @classmethod
    def setUpTestData(cls):
        cls.enterClassContext(worlds.with_parrot())
        cls.worlds = {name: worlds.build(name, name) for name in worlds.BUILDERS}
        cls.twins = {name: worlds.build(name, f"twin-{name}") for name in worlds.BUILDERS}
        worlds.add_results(cls.worlds["comparative"])
        cls.callers = {name: callers_of(cls.worlds[name], cls.twins[name]) for name in cls.worlds}

    def setUp(self):
        self.client = Client(raise_request_exception=False)

    def workflow(self, route):
        stated = next(iter(route.permissions.values()))
        return getattr(stated, "workflow", "") or "comparative"

    def test_everyone_gets_what_is_stated(self):
        faults = []
        for route in routes():
            workflow = self.workflow(route)
            for caller in self.callers[workflow]:
                address = self.worlds[workflow].address(route.pattern, caller.name)
                for method in methods_for(route, caller):
                    status = caller.send(self.client, method, address)
                    if not is_as_expected(route, method, caller, status):
                        wanted = expected(route, method, caller)
                        faults.append(f"{method} {address} as {caller}: {status}, not {wanted}")
        assert not faults, "\n".join(faults)

    def test_a_crowd_worker_reaches_only_their_own_desk(self):
        world = self.worlds["comparative"]
        answer = HttpResponse()
        cookies.remember(answer, world.members["worker"].worker, world.resume_code)
        jar = {name: cookie.value for name, cookie in answer.cookies.items()}
        outside = Caller("worker", cookies=jar)
        inside = Caller("worker", cookies=jar, prefix=f"/crowd/{world.ids['visit']}")
        reached, faults = [], []
        for route in routes():
            address = world.address(route.pattern, "worker")
            for method in methods_for(route, outside):
                stated = route.permission(method)
                status = outside.send(self.client, method, address)
                if stated is not Audience.ANYONE and status not in (SIGN_IN, 403):
                    faults.append(f"{method} {address} outside their visit: {status}")
                status = inside.send(self.client, method, address)
                if status in (302, 403, 405) or route.pattern in ("/visit/", "/finish/"):
                    continue
                reached.append(route.pattern)
                if Role.ANNOTATOR not in getattr(stated, "roles", ()) or status not in (200, 400):
                    faults.append(f"{method} {address} inside their visit: {status}")
        assert not faults, "\n".join(faults)
        assert any(pattern.endswith("/submit/") for pattern in reached)
        assert all("<slug:stage>" in pattern for pattern in reached)

    def test_another_projects_rows_are_not_found_under_ones_own_slug(self):
        """The caller leads both projects, so only the look-up can refuse."""
        faults, tried = [], 0
        for route in in_projects():
            workflow = self.workflow(route)
            world, lead = self.worlds[workflow], self.callers[workflow][0]
            for kind in {kind for *_, kind in worlds.places(route.pattern) if kind}:
                address = world.address(route.pattern, **{kind: self.twins[workflow].ids[kind]})
                body = '{"answer": {}, "note": "Odd."}' if worlds.is_at_desk(address) else ""
                found = {lead.send(self.client, m, address, body) for m in methods_for(route, lead)}
                tried += 1
                if found - {405} != {NOTHING_FOUND.get(route.name, 404)}:
                    faults.append(f"{address} with another project's {kind}: {found}")
        assert tried > 100 and not faults, "\n".join(faults)

    def test_an_archived_project_refuses_every_change_and_can_be_read(self):
        Project.objects.update(state=Project.State.ARCHIVED)
        faults = []
        for route in in_projects():
            workflow = self.workflow(route)
            address, lead = self.worlds[workflow].address(route.pattern), self.callers[workflow][0]
            for method in methods_for(route, lead):
                if route.permission(method).when_archived:
                    continue
                writes = []
                with connection.execute_wrapper(partial(note_write, writes)):
                    status = lead.send(self.client, method, address)
                refusal = 409 if route.is_endpoint else 302
                allowed = (200, 202, 204, 302, 400, 405) if method == "GET" else (refusal, 405)
                if status not in allowed or (writes and method != "GET"):
                    faults.append(f"{method} {address}: {status} {writes[:1]}")
        assert not faults, "\n".join(faults)


def note_write(writes, execute, sql, *rest):
    if sql.startswith(("INSERT", "UPDATE", "DELETE")) and "django_session" not in sql:
        writes.append(sql[:60])
    return execute(sql, *rest)
