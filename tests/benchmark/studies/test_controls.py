"""Practice, hidden checks and a lead's steering, as a study's results must tell of them."""

import io
import zipfile

import pytest

from annotation import task_types
from annotation.engine import handed, rejecting, responding, stopping
from annotation.models import Assignment, Task
from annotation.quality import checks, guidelines
from benchmark.studies import findings, paragraph, reporting, results
from benchmark.studies.record import Record
from tests.benchmark.studies.test_results import ONE, runs_of
from tests.fixtures.studies import add_judges, judge_all, launch_study, prefer_longer
from tests.fixtures.work import take


@pytest.fixture
def launch(shop_version):
    runs = runs_of(shop_version, long=3, middle=2, short=1)
    return lambda: launch_study(shop_version, runs, methods=["best_worst"], criteria=ONE, judges=2)


def prefer_shorter(task):
    labels = prefer_longer(task)["labels"]
    return {"labels": dict(zip(labels, reversed(labels.values()), strict=True))}


def add_checks(stage, kind, count):
    task, task_type = stage.tasks.first(), task_types.of(stage)
    key = task_type.answer_key(task.payload, [task_type.clean(task.payload, prefer_longer(task))])
    for _ in range(count):
        checks.add(stage, kind, title=task.title, payload=task.payload, key=key)


def text_of(study):
    return paragraph.write(Record(study))


def test_checks_are_reported_and_reach_no_statistic(launch, shop_version):
    plain, controlled = launch(), launch()
    stage = controlled.stages.get()
    add_checks(stage, Task.State.PRACTICE, 1)
    add_checks(stage, Task.State.GOLD, 2)
    stage.gold_percent = 50
    stage.save(update_fields=["gold_percent"])
    *judges, failing = add_judges(shop_version.project)
    judge_all(controlled, [failing], prefer_shorter)
    judge_all(plain, judges)

    def wrong_at_hidden_checks(task):
        return (prefer_shorter if task.state == Task.State.GOLD else prefer_longer)(task)

    judge_all(controlled, judges, wrong_at_hidden_checks)
    assert stage.assignments.filter(state=Assignment.State.CHECKED).count() == 3 + 4

    expected, found = findings.compute(plain), findings.compute(controlled)
    assert (found["tables"], found["answers"]) == (expected["tables"], 20)
    told = (
        "In Best-Worst Scaling, 3 candidates began a practice round of 1 task with feedback and a "
        "pass mark of 60%, of whom 2 qualified and 1 failed. In Best-Worst Scaling, 2 hidden "
        "checks with known answers came up 4 times, with 0% of the answers right. Checks enter no "
        "score or count. "
    )
    assert told in found["paragraph"]
    assert found["paragraph"].replace(told, "") == expected["paragraph"]
    archive = zipfile.ZipFile(io.BytesIO(reporting.archive(controlled)))
    assert len(archive.read("best-worst-1-coherence.csv").splitlines()) == 1 + 20


def test_a_skipped_check_and_unused_controls_go_unmentioned(launch, shop_version):
    study = launch()
    stage, (first, second) = study.stages.get(), add_judges(shop_version.project, 2)
    judge_all(study, [first])
    before = text_of(study), results.stamp(study)
    add_checks(stage, Task.State.GOLD, 1)
    stage.desks.create(member=second, next_check=0)
    assert take(second, stage).is_check
    responding.skip(second, stage, handed.number(second.assignments.get(), stage))
    assert second.assignments.filter(state=Assignment.State.SKIPPED).exists()
    assert (text_of(study), results.stamp(study)) == before


def test_what_was_done_to_judges_is_told_and_renews_the_results(launch, shop_version, lead):
    study = launch()
    stage, (first, second) = study.stages.get(), add_judges(shop_version.project, 2)
    judge_all(study, [first])
    old = stage.guidelines
    guidelines.revise(stage, "Read twice.", None)
    archive = zipfile.ZipFile(io.BytesIO(reporting.archive(study)))
    assert "Read twice." not in archive.read("instructions.txt").decode()
    stamps = {results.stamp(study)}

    def tells(sentence):
        assert sentence in text_of(study)
        assert results.stamp(study) not in stamps
        stamps.add(results.stamp(study))

    judge_all(study, [second])
    tells("under 2 versions of the guidelines")
    instructions = zipfile.ZipFile(io.BytesIO(reporting.archive(study))).read("instructions.txt")
    assert f"[Version 1]\n\n{old}\n\n[Version 2]\n\nRead twice." in instructions.decode()
    rejecting.send_back(first.assignments.first(), "Look again.")
    tells("1 assignment was sent back for revision and not counted")
    assert "No judgment was excluded" not in text_of(study)
    stopping.stop(first, "Rewriting: 9 of their last 10 responses were poor.")
    assert "stopped" not in text_of(study)
    stopping.stop(second, f"{stage}: 5 of their last 10 responses came faster than anyone reads.")
    tells("the quality rules stopped 1 judge, with 10 judgments of theirs still counted")
    second.is_model = True
    second.save(update_fields=["is_model"])
    tells("10 judgments came from models")
