import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from annotation.engine import advancing
from annotation.review import actions, log, voters
from modeling.errors import InputError
from tests.annotation.review.conftest import check_counting, contrastive, fresh, picture
from tests.fixtures.work import add_pair, give, set_overlap, take, texts, work_through


def truth(task):
    rows = task.payload["sentences"]
    return {"labels": {r["id"]: "common" if "kind" in r["text"] else "contrastive" for r in rows}}


@pytest.fixture
def outvoted(project, labelling, writing, team):
    """Ann and Bob are careful. Cat and Dan call all contrastive, and outvote Ann on one task."""
    side = {"staff": [f"Number {n} was {'kind' if n % 2 else 'slow'}." for n in range(20)]}
    set_overlap(labelling, 4)
    add_pair(project, side, side)
    for member, answer in zip(team, (truth, truth, contrastive, contrastive), strict=True):
        work_through(member, labelling, answer)
    set_overlap(labelling, 3)
    add_pair(project, {"staff": ["All were kind."]}, {"staff": ["All were slow."]})
    for member, answer in ((team[0], truth), (team[2], contrastive), (team[3], contrastive)):
        work_through(member, labelling, answer)
    task = take(team[1], writing)
    give(team[1], task, texts(task))
    return labelling.tasks.get(payload__sentences__0__text="All were kind.")


def label(task):
    return next(iter(fresh(task).result["labels"].values()))


def test_the_page_fits_compares_and_switches(outvoted, writing, lead, client_for, run_jobs):
    client, url = client_for(lead), reverse("voters", args=["hotels", "label"])
    assert (
        "Estimate the voters first"
        in client.post(url, {"action": "weigh"}, HTTP_REFERER=url, follow=True).text
    )
    client.post(url, {"action": "fit"})
    run_jobs()
    shown = client.get(url).context
    assert [str(voter.member) for voter in shown["voters"][:2]] == ["cat", "dan"]
    findings, before = shown["fitted"].findings, picture()
    assert (findings["labels"], findings["overturned"], findings["settled"]) == (42, 1, 20)
    assert (findings["examples"][0]["text"], label(outvoted)) == ("All were kind.", "contrastive")

    client.post(url, {"action": "weigh"})
    assert run_jobs()[0].result == {"changed": 3}
    assert (label(outvoted), writing.tasks.get(item=outvoted.item).is_stale) == ("common", True)
    check_counting()
    log.undo(lead.project.log.get(), lead)
    run_jobs()
    assert (picture(), fresh(outvoted.stage).weighs_voters) == (before, False)
    assert client.get(reverse("voters", args=["hotels", "write"])).status_code == 404


def test_the_leads_word_outranks_it(outvoted, labelling, lead, run_jobs):
    tied = labelling.tasks.filter(state="tied").earliest("pk")
    actions.decide(tied, contrastive(tied)["labels"], lead)
    actions.perform("accept", outvoted, lead)
    voters.fit(labelling, lead)
    voters.switch(labelling, True, lead)
    with pytest.raises(InputError, match="at work"):
        voters.switch(labelling, False, lead)
    assert (run_jobs()[0].result, label(outvoted)) == ({"changed": 1}, "contrastive")
    advancing.resolve(tied.item, tied.pk)
    assert fresh(tied).result["labels"] == contrastive(tied)["labels"]


def test_resolving_by_it_costs_one_query(outvoted, labelling, lead, run_jobs):
    def queries():
        task = labelling.tasks.model.objects.select_related("stage").get(pk=outvoted.pk)
        with CaptureQueriesContext(connection) as captured:
            advancing.resolution(task, advancing.counted_answers(task), decision={})
        return len(captured)

    voters.fit(labelling, lead)
    by_majority = queries()
    voters.switch(labelling, True, lead)
    assert queries() == by_majority + 1


def test_a_new_estimate_is_applied_and_can_be_undone(outvoted, labelling, lead, team, run_jobs):
    first = voters.fit(labelling, lead).estimate
    voters.switch(labelling, True, lead)
    run_jobs()
    for task in labelling.tasks.exclude(item=outvoted.item):
        for member, answer in zip(team, (contrastive, truth, truth, truth), strict=True):
            give(member, task, answer(task))
    voters.queue_fit(labelling, lead)
    run_jobs()
    assert label(outvoted) == "contrastive"
    log.undo(lead.project.log.latest("pk"), lead)
    run_jobs()
    assert (label(outvoted), fresh(labelling).voters.estimate) == ("common", first)
