from datetime import timedelta

import pytest
from django.utils import timezone

from annotation.accounts import members
from annotation.dashboard import overview, profile, progress
from annotation.dashboard.profile import Accuracy
from annotation.engine import responding, standalone
from annotation.models import Project, Shift, Stage
from annotation.review import actions, people
from tests.fixtures.work import give, labels, take, work_through


def label_first_pair(stage, people):
    for member in people:
        for _ in range(2):
            task = take(member, stage)
            give(member, task, labels(task))


def shift(member, stage, ago, done):
    hour = (timezone.now() - ago).replace(minute=0, second=0, microsecond=0)
    Shift.objects.create(member=member, stage=stage, hour=hour, done=done)


def test_later_work_is_foreseen_from_the_items_that_reached_it(project, labelling, team, new_pair):
    for _ in range(3):
        new_pair()
    early = overview.of(project).time_left
    assert (early.responses, early.is_lower_bound, early.reason) == (18, True, "too_early")
    label_first_pair(labelling, team[:3])
    found = overview.of(project)
    steps = [(s.passed, s.here, s.coming, s.left) for s in found.funnel.steps]
    assert steps == [(1, 2, 0, 12), (0, 1, 2, 9)]
    assert (found.time_left.is_lower_bound, found.working_now) == (False, 3)
    Stage.objects.filter(pk=labelling.pk).update(gold_size=5, gold_percent=25)
    assert overview.of(project).funnel.steps[0].left == 16


@pytest.mark.parametrize("sampled", [100, 3])
def test_items_that_go_back_a_stage_are_not_foreseen_twice(
    project, labelling, lead, team, new_pair, monkeypatch, sampled
):
    monkeypatch.setattr(progress, "SAMPLED_ITEMS", sampled)
    pairs = [new_pair() for _ in range(5)]
    for member in team[:3]:
        work_through(member, labelling, labels)
    for gone_back in (pairs[:4], pairs[4:]):
        for item in gone_back:
            actions.reject(team[0].assignments.filter(task__item=item).first(), lead)
        writing = overview.of(project).funnel.steps[1]
        assert (writing.tasks, writing.is_foreseeable) == (5, True)
        assert writing.left == (15 if sampled == 100 else pytest.approx(15, abs=4))


def test_adaptive_overlap_is_foreseen_from_the_tasks_that_ended(project, labelling, team, new_pair):
    labelling.ends_on_agreement, labelling.overlap = True, 5
    labelling.save()
    new_pair(), new_pair()
    assert overview.of(project).funnel.steps[0].left == 4 * 5
    label_first_pair(labelling, team[:2])
    assert overview.of(project).funnel.steps[0].left == 2 * 2


def test_time_left_follows_the_last_weeks_pace(project, labelling, annotator, new_pair):
    new_pair()
    Project.objects.update(created_at=timezone.now() - timedelta(days=90))
    project.refresh_from_db()
    shift(annotator, labelling, timedelta(days=40), 5000)
    idle = overview.of(project)
    assert (idle.time_left.reason, idle.throughput.periods[-1].responses) == ("idle", 5000)
    shift(annotator, labelling, timedelta(days=1), 13)
    busy = overview.of(project)
    assert (busy.throughput.unit, busy.throughput.responses) == ("day", 13)
    assert busy.time_left.seconds / 86_400 == pytest.approx(6 * 6.5 / 13, abs=0.25)
    project.state = Project.State.PAUSED
    assert overview.of(project).time_left.reason == "paused"


def test_only_people_who_can_still_work_are_working_now(project, labelling, lead, team, new_pair):
    new_pair()
    label_first_pair(labelling, team[:3])
    people.stop(team[0], lead)
    members.update(team[1], role=team[1].role, is_active=False)
    assert overview.of(project).some_working == [team[2]]


def test_an_open_study_is_work_ahead(project, labelling):
    study = Stage.objects.get(pk=labelling.pk)
    study.pk, study.key, study.position, study.is_standalone = None, "study", 2, True
    study.save()
    standalone.add_tasks(study, [standalone.Request({"aspect": ""})] * 4)
    found = overview.of(project)
    assert (found.time_left.responses, found.funnel.open_studies[0].places) == (12, 12)
    standalone.close(study)
    found = overview.of(project)
    assert (found.time_left.reason, found.funnel.open_studies) == ("finished", [])


def test_a_young_campaign_is_shown_by_the_hour(project, labelling, annotator):
    shift(annotator, labelling, timedelta(hours=20), 7)
    recent = overview.of(project).throughput
    assert (recent.unit, recent.periods[0].responses, recent.responses) == ("hour", 7, 7)


def test_agreement_by_aspect_and_by_person(project, labelling, team, new_pair):
    new_pair()
    for member in team[:2]:
        work_through(member, labelling, labels)
    first = take(team[2], labelling)
    give(team[2], first, labels(first))
    (part,) = overview.of(project).agreement
    assert (part.overall.kappa, part.overall.observed) == (None, 1)
    responding.skip(team[2], labelling, take(team[2], labelling).pk)
    work_through(team[3], labelling, lambda task: labels(task, "contrastive"))
    (part,) = overview.of(project).agreement
    assert [(aspect.name, aspect.votes) for aspect in part.aspects] == [("staff", 9)]
    assert part.overall.kappa < 0
    cat, dan = (profile.of(member).stages[0] for member in team[2:])
    assert (cat.agreement, cat.skipped, dan.agreement, dan.skipped) == (1, 1, 0, 0)


@pytest.mark.parametrize(("right", "asked"), [(0, 3), (9, 10), (40, 40)])
def test_the_interval_is_wilsons(right, asked):
    from scipy.stats import binomtest

    expected, found = binomtest(right, asked).proportion_ci(method="wilson"), Accuracy(right, asked)
    assert (found.low, found.high) == pytest.approx(tuple(expected), abs=1e-4)
