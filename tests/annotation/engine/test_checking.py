"""Practice rounds, hidden checks, and the rules that stop people."""

import random
from datetime import timedelta
from itertools import pairwise

import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from annotation.engine import claiming, handed, outlook, responding, rules, status, stopping
from annotation.engine.effort import Effort
from annotation.models import Assignment, Desk, Project, Response, Shift, Stage, Task
from annotation.quality import checks
from jobs.models import Job
from modeling.errors import InputError
from tests.fixtures.work import add_pair, check_tallies, give, labels, take, work_through

ROWS = 4


def add_checks(stage, kind, count):
    sentences = [{"id": str(row), "text": "A fine room."} for row in range(ROWS)]
    payload = {"aspect": "room", "sentences": sentences, "other_sentences": []}
    key = {"labels": {sentence["id"]: "common" for sentence in sentences}}
    for _ in range(count):
        checks.add(stage, kind, title="Room", payload=payload, key=key)


def configure(stage, **values):
    Stage.objects.filter(pk=stage.pk).update(**values)
    stage.refresh_from_db()


def wrong(task):
    return labels(task, "contrastive")


def kinds_handed(member):
    return list(member.assignments.order_by("pk").values_list("task__state", flat=True))


@pytest.fixture
def pairs(new_pair):
    return lambda count: [new_pair() for _ in range(count)]


def test_practice_comes_first_and_counts_for_nothing(labelling, annotator, pairs):
    pairs(1)
    add_checks(labelling, checks.PRACTICE, 3)
    assert outlook.tasks_left(annotator, labelling) == 5
    work_through(annotator, labelling, labels)
    assert kinds_handed(annotator) == ["practice"] * 3 + ["open"] * 2
    desk = annotator.desks.get()
    assert (desk.practice, desk.practised, desk.done) == ("passed", 3, 2)
    assert status.stage_status(labelling).responses == 2


@pytest.mark.parametrize(("mark", "outcome"), [(50, "passed"), (51, "failed")])
def test_the_pass_mark_decides(labelling, writing, annotator, pairs, mark, outcome):
    pairs(1)
    add_checks(labelling, checks.PRACTICE, 2)
    configure(labelling, pass_percent=mark)
    give(annotator, task := take(annotator, labelling), wrong(task))
    work_through(annotator, labelling, labels)
    assert annotator.desks.get().practice == outcome
    is_turned_away = outlook.why_idle(annotator, labelling) == outlook.NOT_QUALIFIED
    assert is_turned_away == (annotator.desks.get().done == 0) == (outcome == "failed")
    assert annotator.may_work_in(writing)


def test_a_practice_task_is_neither_skipped_nor_answered_twice(labelling, annotator):
    add_checks(labelling, checks.PRACTICE, 2)
    task = take(annotator, labelling)
    with pytest.raises(InputError, match="cannot be skipped"):
        responding.skip(annotator, labelling, task.pk)
    for _ in range(2):
        give(annotator, task, wrong(task), request_id="once")
    with pytest.raises(InputError, match="seen the answers"):
        give(annotator, task, labels(task))
    assert Assignment.objects.get(task=task).right == 0


def test_checks_come_at_the_set_rate_and_at_uneven_gaps(labelling, annotator, pairs):
    pairs(60)
    add_checks(labelling, checks.GOLD, 80)
    configure(labelling, gold_percent=25)
    work_through(annotator, labelling, labels)
    kinds = kinds_handed(annotator)
    places = [place for place, kind in enumerate(kinds) if kind == "gold"]
    assert 0.18 < len(places) / len(kinds) < 0.33
    assert places[0] < 5
    assert len({b - a for a, b in pairwise(places)}) > 3
    assert kinds[-1] == "open", "no check is handed out once the real work has run out"
    assert status.stage_status(labelling).responses == 120
    check_tallies()


@pytest.mark.parametrize(("percent", "low", "high"), [(0, 0.85, 1), (10, 0, 0.3)])
def test_items_are_mixed_where_a_check_would_stand_out(
    project, labelling, annotator, percent, low, high
):
    side = {aspect: [f"The {aspect} was fine."] for aspect in ("staff", "food", "room", "location")}
    for _ in range(20):
        add_pair(project, side, side)
    add_checks(labelling, checks.GOLD, 1)
    configure(labelling, gold_percent=percent)
    work_through(annotator, labelling, labels)
    real = annotator.assignments.filter(state="counted").order_by("pk")
    items = list(real.values_list("task__item", flat=True))
    assert len(items) == 160
    assert low < sum(a == b for a, b in pairwise(items[:80])) / 79 < high


def test_numbers_rise_steadily_among_checks(labelling, annotator, pairs):
    add_checks(labelling, checks.GOLD, 5)
    pairs(8)
    configure(labelling, gold_percent=50)
    work_through(annotator, labelling, labels)
    own = list(handed.history(annotator, labelling).order_by("pk"))
    numbers = [handed.number(assignment, labelling) for assignment in own]
    assert numbers == list(range(numbers[0], numbers[0] + 21))
    assert [handed.find(annotator, labelling, number) for number in numbers] == own


def test_nobody_reaches_another_person_by_their_number(labelling, team, pairs):
    pairs(1)
    _, theirs = claiming.claim(team[0], labelling)
    with pytest.raises(Assignment.DoesNotExist):
        handed.find(team[1], labelling, handed.MASK + theirs.pk)


def test_nobody_is_checked_on_a_task_that_they_have_seen(labelling, team, lead, pairs):
    pairs(1)
    for member in team[:3]:
        work_through(member, labelling, labels)
    checks.make(labelling.tasks.first(), checks.GOLD)
    pairs(6)
    configure(labelling, gold_percent=50)
    for member in (team[0], team[3], lead):
        work_through(member, labelling, labels)
    assert [kinds_handed(m).count("gold") for m in (team[0], team[3], lead)] == [0, 1, 0]


def test_skipping_a_check_brings_the_next_one_forward(labelling, annotator, pairs):
    pairs(8)
    add_checks(labelling, checks.GOLD, 5)
    configure(labelling, gold_percent=1)
    while not (task := take(annotator, labelling)).is_check:
        give(annotator, task, labels(task))
    following = responding.skip(annotator, labelling, task.pk).following.task
    assert not following.is_check
    assert give(annotator, following, labels(following)).following.task.is_check


def test_failing_checks_stops_a_person_and_has_their_work_redone(labelling, team, pairs, run_jobs):
    pairs(15)
    add_checks(labelling, checks.GOLD, 10)
    configure(labelling, gold_percent=50, redoes_stopped=True)
    careful, clicker = team[:2]
    work_through(careful, labelling, labels)
    work_through(clicker, labelling, wrong)
    assert careful.stop_reason == ""
    assert "0 of 12 answers were right in their last 3 hidden checks" in clicker.stop_reason
    run_jobs()
    assert not clicker.assignments.filter(state="counted").exists()
    assert status.stage_status(labelling).responses == 30
    check_tallies()


def test_a_stop_alone_removes_nothing(labelling, annotator, pairs):
    pairs(15)
    add_checks(labelling, checks.GOLD, 10)
    configure(labelling, gold_percent=50)
    work_through(annotator, labelling, wrong)
    assert annotator.stop_reason and not Job.objects.exists()


def test_a_revised_check_is_marked_once(labelling, annotator, pairs):
    pairs(8)
    add_checks(labelling, checks.GOLD, 1)
    while not (task := take(annotator, labelling)).is_check:
        give(annotator, task, labels(task))
    give(annotator, task, wrong(task))
    give(annotator, task, labels(task))
    desk = annotator.desks.get()
    assert (desk.gold_right, desk.gold_asked) == (ROWS, ROWS)


@given(st.integers(1, 400), st.integers(1, 99), st.randoms(use_true_random=False))
def test_only_a_score_under_the_mark_is_clearly_below_it(asked, percent, rng):
    right = rng.randint(0, asked)
    if rules.is_clearly_below(right, asked, percent / 100):
        assert 100 * right < percent * asked
        assert rules.is_clearly_below(max(right - 1, 0), asked, percent / 100)


@pytest.mark.parametrize(("accuracy", "low", "high"), [(0.9, 0, 0), (0.5, 190, 200)])
def test_twenty_checks_tell_care_from_chance(accuracy, low, high):
    def is_stopped(rng):
        right = 0
        for done in range(1, 21):
            right += sum(rng.random() < accuracy for _ in range(5))
            if done >= rules.FEWEST_CHECKS and rules.is_clearly_below(right, 5 * done, 0.75):
                return True
        return False

    assert low <= sum(is_stopped(random.Random(seed)) for seed in range(200)) <= high


def submit_after(member, stage, *, passed, reported=None, **report):
    task = take(member, stage)
    then = timezone.now() - timedelta(seconds=passed)
    member.assignments.filter(task=task).update(handed_at=then)
    return give(member, task, labels(task), reported=Effort(reported, **report)).assignment


def test_impossible_speed_stops_a_person_until_a_lead_excuses_it(labelling, annotator, pairs):
    pairs(10)
    configure(labelling, fastest_wpm=240)
    for passed in (0, 0, 9, 0, 0):
        submit_after(annotator, labelling, passed=passed)
    assert annotator.stop_reason == ""
    submit_after(annotator, labelling, passed=0)
    assert "5 of their last 6 responses came faster" in annotator.stop_reason
    stopping.resume(annotator)
    submit_after(annotator, labelling, passed=0)
    assert annotator.stop_reason == ""


def test_speed_stops_nobody_by_default(labelling, annotator, pairs):
    pairs(5)
    work_through(annotator, labelling, labels)
    assert annotator.desks.get().done == 10


@pytest.mark.parametrize(
    ("passed", "reported", "believed"),
    [(60, 20, 20), (60, 9999, 60), (60, None, 60), (9999, None, 1800)],
)
def test_the_clock_limits_reported_time(labelling, annotator, pairs, passed, reported, believed):
    pairs(1)
    for _ in range(2):
        submit_after(annotator, labelling, passed=passed, reported=reported)
    each, both = pytest.approx(believed, abs=5), pytest.approx(2 * believed, abs=10)
    assert [response.seconds for response in Response.objects.all()] == [each, each]
    assert annotator.desks.get().seconds == both
    assert sum(shift.seconds for shift in Shift.objects.all()) == both
    assert sum(shift.done for shift in Shift.objects.all()) == 2


def test_skipped_tasks_cannot_each_claim_the_same_hour(labelling, annotator, pairs):
    pairs(2)
    skipped = []
    for _ in range(3):
        skipped.append(take(annotator, labelling))
        responding.skip(annotator, labelling, skipped[-1].pk)
    annotator.assignments.update(handed_at=timezone.now() - timedelta(hours=1))
    for task in skipped:
        give(annotator, task, labels(task), reported=Effort(3600))
    assert annotator.desks.get().seconds == pytest.approx(3600, abs=30)


def test_a_response_records_the_guidelines_that_were_seen(labelling, annotator, pairs):
    pairs(2)
    take(annotator, labelling)
    configure(labelling, guidelines_version=3)
    for claimed in (None, 2, 99):
        submit_after(annotator, labelling, passed=1, guidelines_version=claimed)
    assert [r.guidelines_version for r in Response.objects.order_by("pk")] == [1, 2, 3]


def test_a_quota_ends_the_work(labelling, annotator, pairs):
    pairs(3)
    Desk.objects.create(member=annotator, stage=labelling, quota=4)
    assert outlook.tasks_left(annotator, labelling) == 4
    responding.skip(annotator, labelling, (skipped := take(annotator, labelling)).pk)
    work_through(annotator, labelling, labels)
    with pytest.raises(InputError, match="done your share"):
        give(annotator, skipped, labels(skipped))
    assert annotator.desks.get().done == 4
    assert outlook.why_idle(annotator, labelling) == outlook.QUOTA


def test_a_pause_lets_the_task_in_hand_count(project, labelling, annotator, pairs):
    pairs(1)
    task = take(annotator, labelling)
    annotator.project.state = Project.State.PAUSED
    receipt = give(annotator, task, labels(task))
    assert (receipt.assignment.state, receipt.following) == ("counted", None)
    assert outlook.why_idle(annotator, labelling) == outlook.PAUSED
    assert not Task.objects.filter(slots__member=annotator).exclude(pk=task.pk).exists()
