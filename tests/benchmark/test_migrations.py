import pytest
from django.core.management import call_command

from benchmark import runs


@pytest.mark.django_db(transaction=True)
def test_runs_stored_by_the_first_release_still_open(version, client_for, lead):
    runs.execute(run := runs.create(version, system="lexrank-tfidf", split="test"))
    call_command("migrate", "benchmark", "0001", verbosity=0)
    call_command("migrate", verbosity=0)
    assert [output.notes for output in run.outputs.all()] == [{}, {}]
    pages = [version.get_absolute_url(), run.get_absolute_url(), run.side_by_side_url]
    for page in [*pages, run.leaderboard_url]:
        assert "LexRank (TF-IDF)" in client_for(lead).get(page).text
