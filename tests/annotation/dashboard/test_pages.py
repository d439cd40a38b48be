import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from annotation.dashboard import payouts
from annotation.dashboard.earnings import account_of
from annotation.models import Project
from annotation.review import people
from tests.fixtures.api import Api
from tests.fixtures.work import labels, work_through


def page(name, *arguments):
    return reverse(name, args=["hotels", *arguments])


def test_pay_and_people_are_for_leads(lead, annotator, outsider, client_for, book, price):
    price("1"), book(annotator, done=1), payouts.draw_up(lead)
    clients = [client_for(who) for who in (lead, annotator, outsider)]
    for address in (page("pay"), page("person", annotator.pk), page("payout_sheet", 1)):
        assert [client.get(address).status_code for client in clients] == [200, 403, 404]


def test_a_lead_sets_a_rate_and_records_a_payout(lead, annotator, client_for, book):
    client, form = client_for(lead), {"label-amount": "-1", "label-basis": "task"}
    book(annotator, done=7, seconds=700)
    assert "greater than or equal to 0" in client.post(page("pay_rate", "label"), form).text
    form["label-amount"] = "0.125"
    assert "$0.125 a task" in client.post(page("pay_rate", "label"), form, follow=True).text
    assert "$0.88 for 1 person" in client.post(page("payout_new"), follow=True).text
    client.post(page("payout", 1), {"state": "paid"})
    own = {"stage": "label", "amount": "36", "basis": "hour", "reprice": "on"}
    shown = client.post(page("own_rate", annotator.pk), own, follow=True).text
    assert "$6.12 is still owed" in shown


def test_paid_practice_stands_beside_the_tasks(lead, annotator, client_for, book, price):
    price("1"), book(annotator, done=2, seconds=300, practised=5, practice_seconds=240)
    shown = client_for(lead).get(page("pay")).text
    assert "and 5 in practice" in shown
    assert '<td class="number">5</td>' in shown
    assert "2 tasks in 60\xa0s" in client_for(lead).get(page("person", annotator.pk)).text


def test_the_team_is_searched_sorted_and_stopped(lead, team, client_for, book):
    client = client_for(lead)
    for member, right in zip(team, (5, 9, 2), strict=False):
        book(member, done=4, seconds=40 * right, gold_right=right, gold_asked=10)

    def names(**query):
        return [str(person) for person in client.get(page("people"), query).context["page"]]

    assert names(sort="-accuracy") == ["bob", "ann", "cat", "lead", "dan"]
    assert names(sort="pace", q="A")[:2] == ["cat", "ann"]
    assert len(names(sort="x", show="y", q="\0", page="z")) == 5
    client.post(page("member_steer", team[2].pk), {"action": "stop"})
    assert names(show="stopped") == ["cat"]
    assert "1 person is stopped" in client.get(page("project")).text


def test_queries_do_not_grow_with_the_campaign(
    lead, labelling, team, join, new_pair, client_for, price
):
    def grow(workers):
        new_pair(), price("0.1"), price("0.2", member=workers[0])
        for member in workers:
            work_through(member, labelling, labels)
        people.stop(workers[-1], lead)
        payouts.settle(lead, payouts.draw_up(lead), "paid")

    def queries():
        counts = []
        for address in (*map(page, ("project", "people", "pay")), page("person", team[0].pk)):
            with CaptureQueriesContext(connection) as made:
                assert client.get(address).status_code == 200
            counts.append(len(made))
        return counts

    client = client_for(lead)
    grow(team[:3])
    few = queries()
    grow([team[0], join("eve"), join("fay")])
    assert queries() == few


@pytest.mark.parametrize(("state", "can_pause"), [("running", True), ("archived", False)])
def test_only_running_work_can_be_paused(lead, new_pair, client_for, state, can_pause):
    new_pair()
    Project.objects.update(state=state)
    assert ("Pause the work" in client_for(lead).get(page("project")).text) == can_pause


def test_the_api_goes_from_a_rate_to_a_payout(lead_api, labelling, team, new_pair):
    ann = team[0]
    new_pair()
    work_through(ann, labelling, labels)
    assert "Set a rate" in lead_api.refusal("post", "pay/sheets/")
    assert lead_api("patch", "pay/terms/", {"fee_percent": 20})["currency"] == "USD"
    assert lead_api("put", "pay/rates/label/", {"amount": 0.1})["pays_practice"]
    lead_api("put", f"members/{ann.pk}/rates/label/", {"amount": 0.35, "reprice": True})
    lead_api("delete", f"members/{ann.pk}/rates/label/", status=204)
    assert lead_api("post", "pay/sheets/", status=201)["total"] == "0.70"
    assert lead_api("patch", "pay/sheets/1/", {"state": "paid"})["state"] == "paid"
    assert ",0.70" in lead_api.client.get("/api/projects/hotels/pay/sheets/1/sheet.csv").text
    assert lead_api("get", "pay/earnings/")["results"][1]["pay"]["paid"] == "0.70"
    assert account_of(ann).owed == 0
    progress = lead_api("get", "progress/")
    assert (progress["cost"]["so_far"], progress["stages"][0]["responses_left"]) == ("0.84", 4)
    assert lead_api("get", "members/", {"q": "ann"})["results"][0]["tasks"] == 2
    assert len(lead_api("get", f"members/{ann.pk}/")["recent_responses"]) == 2
    own = Api(ann.user)
    assert own("get", "pay/mine/")["earned"] == "0.70"
    own("get", "pay/", status=403)
