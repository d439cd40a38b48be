from decimal import Decimal

from django.urls import reverse

from annotation import cloning
from annotation.accounts import invites
from annotation.dashboard import rates
from annotation.models import Member, PayTerms, Project, Slot, Stage, Task
from annotation.quality import checks, guidelines
from tests.fixtures.api import Api
from tests.fixtures.crowd import Browser
from tests.fixtures.qa_work import good_rewrite
from tests.fixtures.work import give, labels, take, work_through


def test_a_copy_has_the_set_up_and_nothing_else(project, labelling, lead, team, new_link, lead_api):
    Browser().enter(new_link(), "a" * 24)
    invites.issue(lead, role="annotator", places=1, days=1)
    guidelines.revise(labelling, "Be *kind*.", lead)
    Stage.objects.filter(pk=labelling.pk).update(overlap=5, fastest_wpm=900, gold_mark=60)
    project.aspects.filter(name="food").update(name="meals")
    PayTerms.objects.create(project=project, currency="GBP")
    for member, amount in ((None, "0.1"), (None, "0.2"), (team[0], "9")):
        rates.set_rate(lead, labelling, member, basis="task", amount=Decimal(amount))
    for kind, task in zip((checks.PRACTICE, checks.GOLD), labelling.tasks.all()[:2], strict=True):
        checks.make(task, kind, answers=[labels(task)])
    Member.objects.filter(pk=team[0].pk).update(stop_reason="Too fast.")
    Member.objects.filter(pk=team[1].pk).update(is_writer=True)
    lead_api("put", "state/", {"state": "archived"})

    slug = lead_api("post", "copies/", {"name": "Hotels", "with_team": True}, status=201)["slug"]

    copy = Project.objects.get(slug=slug)
    stage = copy.stages.get(key="label")
    assert (slug, copy.state, copy.pay_terms.currency) == ("hotels-2", "running", "GBP")
    assert (stage.overlap, stage.fastest_wpm, stage.gold_mark) == (5, 900, 60)
    assert list(stage.versions.values_list("number", "text")) == [(1, "Be *kind*.")]
    assert (stage.guidelines_version, stage.practice_size, stage.gold_size) == (1, 1, 0)
    assert list(stage.rates.values_list("member", "amount")) == [(None, Decimal("0.2"))]
    shown = ("name", "position", "examples")
    assert list(copy.aspects.values_list(*shown)) == list(project.aspects.values_list(*shown))
    people = dict(copy.members.values_list("user__username", "is_writer"))
    assert people == {"lead": False, "bob": True, "cat": False, "dan": False}
    empty = (copy.entities, copy.items, copy.invites, stage.crowd_links, stage.assignments)
    assert not any(rows.exists() for rows in (*empty, Slot.objects.filter(stage=stage)))

    bob = copy.members.get(user__username="bob")
    practice = take(bob, stage)
    assert "source" not in str(practice.payload)
    marked = give(bob, practice, labels(practice)).assignment
    assert marked.right == marked.asked > 0


def test_checks_that_need_no_document_are_copied(qa, kettle):
    for person in qa.people[:3]:
        work_through(person, qa.rewriting, good_rewrite)
    original = checks.make(qa.rewriting.tasks.first(), Task.State.GOLD)
    copy = cloning.clone(qa.lead, name="More", with_checks=True, with_team=False)
    check = copy.stages.get(key="rewrite").checks.get()
    assert (check.key, check.origin, check.stage.gold_size) == (original.key, None, 1)
    bare = cloning.clone(qa.lead, name="Bare", with_checks=False, with_team=False)
    assert (bare.members.count(), Task.objects.filter(stage__project=bare).count()) == (1, 0)


def test_the_page_leads_on_to_the_import(lead, client_for):
    done = client_for(lead).post(reverse("project_clone", args=["hotels"]), {"name": "Inns"})
    assert done.url == reverse("imports", args=["inns"])


def test_a_token_for_one_project_makes_no_other(project, lead):
    Api(lead.user, project=project)("post", "copies/", {"name": "Inns"}, status=403)
