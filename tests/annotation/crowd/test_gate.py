import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.accounts import invites, links, members
from annotation.crowd import leaving
from annotation.models import Role
from modeling.errors import InputError
from tests.fixtures.crowd import Browser

DESK = "/projects/hotels/work/label/"


def framers(page):
    origins = page["Content-Security-Policy"].split("frame-ancestors ")[1].split()
    assert page.get("X-Frame-Options") == ("DENY" if origins == ["'none'"] else None)
    return origins


@pytest.mark.parametrize("platform", ["mturk", "prolific", "plain"])
def test_only_mturk_workers_pages_can_be_framed(new_link, lead, client_for, settings, platform):
    link, browser = new_link(platform), Browser()
    pages = [browser.open(link, "A1"), browser.enter(link, "A1").page]
    pages += [browser.go(browser.prefix + DESK), browser.finish()]
    allowed = settings.MTURK_ORIGINS if platform == "mturk" else ["'none'"]
    assert [framers(page) for page in pages] == [allowed] * 4
    trial = f"/projects/hotels/crowd/{link.pk}/try/"
    others = [client_for(lead).get(path) for path in (DESK, trial)] + [browser.go(DESK)]
    assert [framers(page) for page in others] == [["'none'"]] * 3


@pytest.mark.parametrize(("platform", "ending"), [("mturk", "None; Partitioned"), ("plain", "Lax")])
def test_workers_have_cookies_of_their_own(new_link, platform, ending):
    cookies = Browser().enter(new_link(platform), "A1").cookies.values()
    found = [(c["path"], c["samesite"], c["httponly"], bool(c["secure"])) for c in cookies]
    assert found == [("/crowd/", ending, True, platform == "mturk")] * 2


def test_a_leads_session_counts_for_nothing_inside_and_survives(new_link, lead):
    link, browser = new_link("mturk"), Browser()
    others = Browser().enter(link, "A1").prefix
    browser.force_login(lead.user)
    assert browser.go(others + DESK).status_code == 403
    browser.enter(link, "A2")
    assert browser.go(browser.prefix + DESK).context["member"] == browser.visit.worker.member
    assert browser.go("/projects/hotels/crowd/").context["member"] == lead


def test_a_worker_reaches_their_stage_and_nothing_else(new_link, lead):
    browser = Browser().enter(new_link(), "p1")
    invite = invites.issue(lead, role=Role.LEAD, places=1, days=1)
    for path in ("/", "/password/", "/projects/hotels/work/write/", invite):
        assert browser.get(browser.prefix + path).url == f"{browser.prefix}/visit/"
    assert browser.get(f"{browser.prefix}/api/projects/hotels/crowd/links/").status_code == 403
    assert browser.get(DESK).url.startswith("/sign-in/")
    assert browser.get("/finish/").status_code == 404


def test_a_worker_gets_no_password_and_no_other_role(new_link, lead):
    member = Browser().enter(new_link(), "p1").visit.worker.member
    with pytest.raises(InputError, match="no password"):
        links.reset_path(member, lead=lead)
    with pytest.raises(InputError, match="no account"):
        members.update(member, role=Role.LEAD, is_active=True)


def test_csrf_is_enforced_in_a_frame(new_link):
    link, browser = new_link("mturk"), Browser()
    browser.open(link, "A1")
    assert browser.send(agree="yes", csrfmiddlewaretoken="").status_code == 403
    assert browser.enter(link, "A1").api("claim/").status_code == 200
    browser.token = "x" * 64
    assert browser.api("claim/").status_code == 403


def test_a_worker_costs_no_more_queries_than_a_member(new_link, annotator, client_for):
    worker, client = Browser().enter(new_link(), "p1"), client_for(annotator)
    counts = []
    for claim in (worker.claim, lambda: client.post("/api/projects/hotels/stages/label/claim/")):
        claim()
        with CaptureQueriesContext(connection) as queries:
            claim()
        counts.append(len(queries))
    assert counts[0] <= counts[1]
    assert f"{worker.prefix}/finish/" in worker.go(worker.prefix + DESK).text
    assert leaving.finish_url(annotator) is None
