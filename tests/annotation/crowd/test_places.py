from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from django.db import connection
from django.utils import timezone

from annotation.crowd import entering, identity, places, reporting
from annotation.crowd.platforms import Arrival
from annotation.models import CrowdLink, Desk, Member, Visit, Worker
from modeling.errors import InputError
from tests.fixtures.crowd import Browser
from tests.fixtures.work import let_leases_expire


def go_quiet():
    long_ago = timezone.now() - timedelta(days=1)
    Visit.objects.update(changed_at=long_ago)
    Desk.objects.update(last_at=long_ago)


def test_the_place_of_somebody_who_vanished_goes_to_the_next(new_link):
    link = new_link(places=1)
    absent = Browser().enter(link, "p1").work(1)
    go_quiet()
    assert "places in this job are taken" in Browser().open(link, "p2").text  # a lease still runs
    let_leases_expire()
    assert (places.free(link), reporting.standings(link)["away"]) == (1, 1)
    Browser().enter(link, "p2")
    assert absent.api("claim/").status_code == 403
    assert "places in this job are taken" in absent.finish().text
    assert absent.send(carry_on="yes").status_code == 409
    assert list(Visit.objects.order_by("pk").values_list("state", flat=True)) == ["left", "working"]


def test_an_absent_worker_keeps_a_place_that_nobody_needs(new_link):
    absent = Browser().enter(link := new_link(places=2), "p1")
    go_quiet()
    Browser().enter(link, "p2")
    assert absent.claim()["task"]


def test_a_place_that_is_earned_is_never_lost(new_link):
    Browser().enter(link := new_link(places=1), "p1").work(2)
    go_quiet()
    assert (places.free(link), reporting.standings(link)["completed"]) == (0, 1)


def test_a_screened_out_worker_loses_the_place_but_not_their_code(new_link):
    stopped = Browser().enter(link := new_link(places=1), "p1")
    Member.objects.filter(worker__isnull=False).update(stop_reason="Too fast.")
    Browser().enter(link, "p2")
    assert "SCREENED2" in stopped.finish().text


@pytest.mark.concurrency
@pytest.mark.django_db(transaction=True)
def test_places_and_ids_are_exact_when_many_consent_at_once(new_link):
    link, ids = new_link(places=3), ["a", "A", "b", "c", "d", "e", "f", "g"]
    start = Barrier(len(ids))

    def consent(platform_id):
        try:
            own, code = CrowdLink.objects.get(pk=link.pk), identity.new_resume_code()
            start.wait()
            return entering.admit(own, Arrival(platform_id), resume_code=code)
        except InputError:
            return None
        finally:
            connection.close()

    with ThreadPoolExecutor(len(ids)) as pool:
        admitted = list(filter(None, pool.map(consent, ids)))
    assert len(admitted) == Visit.objects.count() == Worker.objects.count() == 3
