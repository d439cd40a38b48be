import pytest
from django.db import transaction

from annotation.models import Response
from perf import large_project, lead_pages, surroundings
from tests.fixtures.work import check_tallies


def survey(responses):
    with transaction.atomic():
        large_project.fill("big", responses)
        surroundings.furnish("big")
        assert Response.objects.count() >= responses
        check_tallies()
        pages = lead_pages.survey("big")
        transaction.set_rollback(True)
    return {label: page["queries"] for label, page in pages.items()}


@pytest.mark.django_db
def test_no_lead_page_makes_more_queries_in_a_larger_project(monkeypatch):
    small = survey(1000)
    monkeypatch.setattr(large_project.Size, "people", 45)
    large = survey(1600)
    assert {"overview", "tasks/", "review/<pk>/", "products/"} <= small.keys() == large.keys()
    assert {label: (small[label], n) for label, n in large.items() if n > small[label]} == {}
