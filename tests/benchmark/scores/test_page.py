import csv
import io
from statistics import fmean

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation import lifecycle
from benchmark import scores
from benchmark.scores import updating
from jobs import queue
from jobs.models import Job
from modeling.metrics.registry import METRICS

R1 = "Contrastive ROUGE-1"


@pytest.fixture
def client(client_for, researcher):
    return client_for(researcher)


@pytest.fixture
def visit(client, hotels):
    return lambda query="": client.get(hotels.leaderboard_url + query).text


@pytest.fixture
def table(visit):
    def read(query=""):
        text = visit(f"table.csv?{query}").removeprefix("\ufeff")
        return {row["System"]: row for row in csv.DictReader(io.StringIO(text))}

    return read


def marks(rows, column=R1):
    return [(name, row[f"{column} marks"]) for name, row in rows.items()]


def test_an_empty_board_says_what_to_do(visit):
    assert "No scores yet" in visit()
    assert not Job.objects.exists()


def test_it_says_which_differences_hold(three, visit, table):
    page = visit("?baseline=1")
    assert "Good comes first, and is clearly better than 1 of the 2 others." in page
    assert page.count("Clearly above the baseline") == 2
    assert "Poor &lt;i&gt;" in page
    assert "<i>" not in page
    expected = [("Good", "↑"), ("Close", "≈↑"), ("Poor <i>", ""), ("Human upper bound", "")]
    assert marks(table("baseline=1")) == expected


@pytest.mark.parametrize(
    ("query", "head", "places"),
    [
        ("", R1, range(4, 16)),
        ("split=dev", R1, range(4)),
        ("split=all", R1, range(16)),
        ("by=category", "Rome (6)", range(5, 16, 2)),
    ],
)
def test_means_are_of_the_right_examples(three, table, query, head, places):
    [values] = [v for c, v in scores.values(three[2]).items() if c.key == "contrastive.rouge1"]
    row = table(query)["Close"]
    assert float(row[head]) == pytest.approx(fmean(values[place] for place in places))
    if len(places) < 5:
        assert f"{head} low" not in row
    else:
        assert float(row[f"{head} low"]) < float(row[head]) < float(row[f"{head} high"])


def test_lower_can_be_better(three, hotels, add_run, table):
    add_run(hotels, "Varied", lambda n: 1 + n % 12)
    assert next(iter(table("family=alike&column=common.inter_rouge1"))) == "Varied"


def test_a_run_that_lacks_examples_is_not_ranked(three, hotels, add_run, visit, table):
    add_run(hotels, "Picky", lambda n: 11, skip=[9])
    add_run(hotels, "Half", lambda n: 11, split="test", parts=["common"])
    assert marks(table("column=contrastive.rouge1"))[3:5] == [("Picky", "‡"), ("Half", "")]
    assert "Not ranked: 11 of 12 examples" in visit()
    assert next(iter(table("split=dev"))) == "Picky"
    assert next(iter(table())) == "Half"  # It opens on the column that ranks the most.
    assert table("split=all")["Half"]["Common ROUGE-1 marks"] == "‡"


def test_signatures_never_share_a_column(three, hotels, add_run, table, monkeypatch):
    updating.add_metrics(hotels, ["rouge_first"])
    monkeypatch.setattr(METRICS["rouge_first"], "signature", lambda: "newer")
    new = add_run(hotels, "New", lambda n: 5)
    with monkeypatch.context() as patch:
        patch.setattr("benchmark.scores.scoring.lacking", lambda *_: [new])
        updating.scoring.fill(hotels, [METRICS["rouge_first"]], lambda *_: None)
    updating.update(hotels)
    rows, today = table("family=first"), f"{R1} (first reference)"
    assert [name for name in rows if rows[name][today]] == ["New", "Human upper bound"]
    assert {n for n in rows if rows[n][f"{today} (earlier settings)"]} == {r.name for r in three}


def test_a_removed_run_leaves_at_once(three, visit, table, run_jobs):
    three[1].delete()
    assert "Good" not in visit() + visit()
    assert [job.state for job in run_jobs()] == ["succeeded"]
    assert "Close is clearly better than the other system." in visit()
    assert "Good" not in table()


def test_a_cancelled_update_waits_for_a_retry(three, visit):
    three[1].delete()
    visit()
    queue.cancel(Job.objects.get())
    assert "Retry" in visit()
    assert Job.objects.count() == 1


def test_an_archived_project_starts_no_update(three, hotels, lead, visit):
    three[1].delete()
    lifecycle.set_state(lead, "archived")
    page = visit()
    assert "behind the runs" in page
    assert "No scores yet" not in page
    visit("table.csv")
    assert not Job.objects.exists()
    lifecycle.set_state(lead, "running")
    assert "behind the runs" not in visit()
    assert Job.objects.count() == 1


def test_queries_do_not_grow_with_systems(hotels, add_run, visit):
    counts = []
    for names in ("A", "BCDE"):
        for name in names:
            add_run(hotels, name, lambda n: 5)
        with CaptureQueriesContext(connection) as queries:
            visit("?baseline=1")
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_more_metrics_are_one_job_for_all_runs(three, hotels, client, visit, table, run_jobs):
    assert 'value="support"' not in visit()  # It needs sources.
    for names in ([], ["nonsense"], ["rouge_first"], ["rouge_first"]):
        client.post(f"{hotels.leaderboard_url}metrics/", {"metric": names})
    assert [(job.queue, job.state) for job in run_jobs()] == [("gpu", "succeeded")]
    assert all(row[f"{R1} (first reference)"] for row in table("family=first").values())
    assert 'value="rouge_first"' not in visit()


def test_plots_are_drawn_by_a_worker(hotels, add_run, client, visit, run_jobs):
    add_run(hotels, "A", lambda n: n % 5, parts=["common"])
    plot = f"{hotels.leaderboard_url}plot.pdf?family=surface"
    client.post(plot)
    run_jobs()
    assert "Download the PDF" in visit("?family=surface")
    assert client.get(plot).content.startswith(b"%PDF")


def test_wrong_choices_fall_back_to_defaults(three, table):
    assert table("split=x&family=%00&column=y&baseline=99") == table()


@pytest.mark.parametrize("ending", ["", "table.tex", "table.md"])
def test_who_may_read(three, hotels, client_for, lead, annotator, outsider, ending):
    path = hotels.leaderboard_url + ending
    answers = [client_for(who).get(path) for who in (lead, annotator, outsider)]
    assert [answer.status_code for answer in answers] == [200, 403, 404]
    assert hotels.digest[:12] in answers[0].text


@pytest.mark.parametrize("ending", ["metrics/", "plot.pdf"])
def test_who_may_start_jobs(three, hotels, client_for, lead, annotator, outsider, ending):
    path, asked = hotels.leaderboard_url + ending, {"metric": "rouge_first"}
    answers = [client_for(who).post(path, asked) for who in (outsider, annotator, lead)]
    assert [answer.status_code for answer in answers] == [404, 403, 302]
    assert Job.objects.count() == 1
