import csv
import io
import zipfile
from array import array

import pytest
from django.contrib.auth.models import User
from django.urls import reverse

from annotation import projects
from annotation.models import Assignment, Role
from benchmark.studies import launching, paragraph, results
from benchmark.studies.design import Method
from benchmark.studies.record import Measure, Record
from jobs.models import Job, State
from modeling.studies import outside
from modeling.studies.analysis import compare
from tests.fixtures.studies import add_judges, add_run, judge_all, launch_study, prefer_longer

ONE = {"Coherence": "Is it clear?"}


def runs_of(version, **lengths):
    return [
        add_run(version, name, lambda entry, part, n=n: " ".join([f"Room {entry.pk} {part}."] * n))
        for name, n in lengths.items()
    ]


def address(study, name, *rest):
    return reverse(name, args=[study.version.project.slug, study.version.number, study.pk, *rest])


def signed_in(client, project, role):
    user = User.objects.create_user(f"new-{role}")
    if role:
        projects.add_member(project, user=user, role=role)
    client.force_login(user)
    return client


def worked_out(study, run_jobs):
    job = results.refresh(study)
    run_jobs()
    job.refresh_from_db()
    assert job.state == State.SUCCEEDED, job.error
    study.refresh_from_db()
    return {stored["name"]: results.table(stored) for stored in study.results["tables"]}


def score_brevity(runs):
    for value, run in enumerate(runs):
        entries = run.version.entries.order_by("position")
        place = {"version": run.version, "start": entries[0].position, "covered": len(entries)}
        packed = array("d", [value] * len(entries)).tobytes()
        run.scores.create(key="brevity", title="Brevity", packed=packed, **place)


def values(table):
    return {row.name: [cell.value for cell in row.cells] for row in table.rows}


def test_results_follow_judgments_scores_and_removed_runs(shop_version, run_jobs):
    runs = runs_of(shop_version, long=3, middle=2, short=1)
    study = launch_study(shop_version, runs, methods=["best_worst"], criteria=ONE, judges=2)
    assert results.refresh(study) is None
    first, second = add_judges(shop_version.project, 2)
    judge_all(study, [first])
    assert results.refresh(study) == results.refresh(study)
    tables = worked_out(study, run_jobs)
    assert values(tables["best-worst-scores"]) == {"long": [100], "middle": [0], "short": [-100]}
    assert "Provisional" in tables["best-worst-scores"].to_latex()
    assert "is still open" in study.results["paragraph"]

    judge_all(study, [second])
    score_brevity(runs)
    tables = worked_out(study, run_jobs)
    size = shop_version.entries.count()
    expected = [-1, size, -1, -1, 3 * size, 3]
    assert values(tables["best-worst-metrics"])["Brevity"] == pytest.approx(expected)
    assert "Provisional" not in tables["best-worst-scores"].to_latex()
    assert results.refresh(study) is None

    for run in runs:
        run.delete()
        assert worked_out(study, run_jobs) == tables


def test_correlations_name_their_systems_and_leave_out_what_two_cannot_give(shop_version, run_jobs):
    runs = runs_of(shop_version, long=2, short=1)
    score_brevity(runs)
    study = launch_study(shop_version, runs, references=True, methods=["best_worst"], criteria=ONE)
    judge_all(study, add_judges(shop_version.project, 1))
    table = worked_out(study, run_jobs)["best-worst-metrics"]
    assert list(map(str, table.heads)) == ["Coherence Overall", "n Outputs", "n Systems"]
    assert values(table)["Brevity"][1:] == [2 * shop_version.entries.count(), 2]
    assert "Systems used: long, short." in table.notes
    assert "Left out, for lack of metric scores: References." in table.notes


def test_a_busy_or_failing_study_does_not_queue_a_job_on_every_view(shop_version, run_jobs):
    runs = runs_of(shop_version, long=2, short=1)
    study = launch_study(shop_version, runs, methods=["best_worst"], criteria=ONE)
    first, second = add_judges(shop_version.project, 2)
    judge_all(study, [first])
    job = results.refresh(study)
    Job.objects.filter(pk=job.pk).update(state=State.FAILED)
    assert results.refresh(study) == job
    Job.objects.filter(pk=job.pk).update(state=State.QUEUED)
    worked_out(study, run_jobs)
    judge_all(study, [second])
    assert results.refresh(study) is None
    launching.close(study)
    study.refresh_from_db()
    assert "Closed early" in worked_out(study, run_jobs)["best-worst-scores"].to_markdown()


def test_an_archived_project_starts_no_job_and_says_so(shop_version, client):
    runs, project = runs_of(shop_version, long=2, short=1), shop_version.project
    study = launch_study(shop_version, runs, methods=["best_worst"], criteria=ONE)
    judge_all(study, add_judges(project, 1))
    project.state = project.State.ARCHIVED
    project.save()
    page = signed_in(client, project, Role.LEAD).get(study.get_absolute_url()).text
    assert "behind the judgments" in page
    assert not Job.objects.filter(kind=results.JOB).exists()


def test_twins_on_different_screens_score_the_same(version):
    runs = runs_of(version, a=1, b=2, twin=2, c=3, d=4)
    study = launch_study(version, runs, methods=["best_worst"], criteria=ONE, per_screen=2)
    judge_all(study, add_judges(version.project, 1))
    marks = Record(study).marks(Measure(Method.BEST_WORST, "Coherence"))
    pairs = compare(marks, (-100, 100)).pairs
    assert [(p.higher, p.lower) for p in pairs if p.is_identical] == [("b", "twin")]


def test_ties_count_for_every_judge_and_a_sample_claims_no_people(version):
    def other(entry, part):
        return f"Room {entry.pk} {part}." + " More." * (part != "common")

    runs = [*runs_of(version, short=1), add_run(version, "long", other)]
    study = launch_study(version, runs, methods=["best_worst"], criteria=ONE, judges=2)
    judge_all(study, add_judges(version.project, 2))
    choices = [choice for _, choice in Record(study).choices("Coherence")]
    assert outside.counting_scores(choices)["long"] == pytest.approx(200 / 3)
    assert "2 judges gave 20 judgments (10 each) on 10 tasks" in paragraph.write(Record(study))
    study.version.project.is_sample = True
    text = paragraph.write(Record(study))
    assert text.startswith(paragraph.SAMPLE)
    assert "2 accounts gave 20 judgments" in text
    assert "In 5 comparisons all texts were the same" in text


def test_the_paragraph_of_a_study_closed_early_claims_only_what_was_judged(version):
    runs = runs_of(version, long=2, short=1)
    study = launch_study(version, runs, methods=["best_worst", "ratings"], criteria=ONE, judges=1)
    judge_all(study, add_judges(version.project, 1))
    whole = paragraph.write(Record(study))
    assert all(claim in whole for claim in ("counterbalanced", "Each summary", "on 5 examples"))

    trials = study.trials.filter(entry=study.trials.first().entry)
    kept = [trials.filter(method=method).first().task for method in ("best_worst", "ratings")]
    Assignment.objects.exclude(task__in=kept).update(state=Assignment.State.REMOVED)
    launching.close(study)
    text = paragraph.write(Record(study))
    assert "counterbalanced" not in text
    assert "on 1 of the 5 planned examples" in text
    assert "Judges answered 1 of the 15 planned tasks" in text
    assert "were given to 1 of the 30 summaries" in text


@pytest.mark.parametrize("examples", [1, 5])
def test_only_a_significant_lead_is_bold_or_marked(version, run_jobs, examples):
    def by_length(task):
        answer = prefer_longer(task)
        if task.stage.task_type == "ratings":
            is_long = task.payload["summaries"][0]["text"].count("Room") > 1
            choice = task.payload["choices"][-1 if is_long else 0][0]
            return {"labels": dict.fromkeys(answer["labels"], choice)}
        return answer

    design = {"methods": Method.values, "criteria": ONE, "judges": 1, "examples": examples}
    study = launch_study(version, runs_of(version, long=2, short=1), **design)
    judge_all(study, add_judges(version.project, 1), by_length)
    tables, is_tested = worked_out(study, run_jobs), examples == 5
    ratings, level = (
        tables[f"{m}-pooled-scores"].to_latex() for m in ("ratings", "content-support")
    )
    assert [sign in ratings for sign in ("textbf", "Bold:", "dagger")] == [is_tested] * 3
    assert "textbf" not in level
    assert "could be chance" in level
    paper = tables["cocosum-table-3"]
    assert [row.cells[-1].marks for row in paper.rows if row.name == "short"] == ["†" * is_tested]
    assert f"Ratings: summaries = {6 * examples}, examples = {examples}, judges = 1." in paper.notes


def test_the_page_and_downloads_of_a_study_with_every_method(version, run_jobs, client):
    runs = runs_of(version, **{"<b>50%": 2, "short": 1, "twin": 1})
    design = {"methods": Method.values, "criteria": ONE, "judges": 2, "examples": 1}
    study = launch_study(version, runs, **design)
    judges = add_judges(version.project, 2)
    judge_all(study, judges)
    tables = worked_out(study, run_jobs)
    assert values(tables["cocosum-table-3"])["short"] == [100, 0, 0, 100, 0, 0, 1, 1, 1]
    assert {"ratings-common-scores", "ratings-contrastive-scores"} < tables.keys()

    def get(name, *rest):
        return client.get(address(study, name, *rest)).getvalue()

    signed_in(client, version.project, Role.RESEARCHER)
    page = get("study").decode()
    assert "&lt;b&gt;50%" in page
    assert "<b>50%" not in page
    assert rb"b\textgreater{}50\%" in get("study_tables", "results", "tex")
    assert get("study_tables", "cocosum-table-3", "csv").startswith(b"System,Content overlap")
    main, everything = (
        zipfile.ZipFile(io.BytesIO(get("study_tables", name, "csv"))).namelist()
        for name in ("results", "all")
    )
    assert (main[0], len(main), len(everything)) == ("cocosum-table-3.csv", 9, len(tables))
    assert get("study_tables", "results", "tex").count(rb"\begin{tabular}") == 9
    assert page.index("CoCoSum's table 3") < page.index("<h2>Best-Worst Scaling")
    assert page.count("<details><summary>Common summaries") == 3
    assert get("study_plot", next(iter(study.results["plots"]))).startswith(b"%PDF")
    assert client.get(address(study, "study_tables", "results", "doc")).status_code == 404

    archive = zipfile.ZipFile(io.BytesIO(get("study_judgments")))
    files = {name: archive.read(name).decode() for name in archive.namelist()}
    rescored = outside.score_table("x.csv", io.BytesIO(archive.read("best-worst-1-coherence.csv")))
    shown = values(tables["best-worst-pooled-scores"])
    assert {system: [score] for system, score in rescored["scores"].items()} == shown
    assert not any(judge.user.username in text for judge in judges for text in files.values())
    support = list(csv.DictReader(io.StringIO(files["content-support.csv"])))
    assert {row["judge"] for row in support} == {judge.pseudonym for judge in judges}
    assert all(row["text"].startswith("Room") for row in support)
    assert all(stage.guidelines in files["instructions.txt"] for stage in study.stages.all())
    assert "Coherence: Is it clear?" in files["instructions.txt"]

    downloads = [
        ("study_judgments",),
        ("study_tables", "results", "tex"),
        ("study_plot", next(iter(study.results["plots"]))),
    ]
    for role, status in [(Role.LEAD, 200), (Role.ANNOTATOR, 403), (None, 404)]:
        signed_in(client, version.project, role)
        assert {client.get(address(study, *d)).status_code for d in downloads} == {status}
