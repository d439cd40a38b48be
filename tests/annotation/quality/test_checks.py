import pytest
from django.urls import reverse

from annotation.engine import advancing, standalone
from annotation.models import Assignment, Stage, Task
from annotation.quality import checks, doubts, overview, picking, rules
from annotation.quality.checks import GOLD, PRACTICE
from benchmark.task_types.grades import Ratings
from modeling.errors import InputError
from tests.annotation.quality.conftest import answer_next, opposite, start_pair, truth
from tests.fixtures.work import check_tallies, labels, set_overlap, work_through


def meet_check(member, stage, answer):
    """Do real tasks well until a hidden check comes, and answer that."""

    def either(task):
        return answer(task) if task.is_check else truth(task)

    while not answer_next(member, stage, either).is_check:
        pass


def totals(member):
    return member.desks.values_list("gold_right", "gold_asked").get()


def test_a_check_is_a_copy_and_a_task_gives_only_one(resolved, labelling):
    check = checks.make(resolved[0], GOLD)
    assert check.key == truth(resolved[0])
    assert (check.task.title, check.task.payload) == (resolved[0].title, resolved[0].payload)
    labelling.refresh_from_db()
    assert (labelling.gold_size, labelling.practice_size) == (1, 0)
    for origin in (resolved[0], check.task):
        with pytest.raises(InputError, match="already"):
            checks.make(origin, PRACTICE)
    check_tallies()


def test_disputed_rows_are_left_out_unless_the_lead_has_ruled(project, labelling, team):
    task = start_pair(project).tasks.earliest("pk")
    for member, answer in zip(team, (truth, truth, labels), strict=False):
        work_through(member, labelling, answer)
    task.refresh_from_db()
    kind, slow = truth(task)["labels"]
    answers = list(advancing.counted_answers(task).values())
    assert checks.agreed_key(task, answers) == {"labels": {kind: "common"}}
    Task.objects.filter(pk=task.pk).update(corrections={slow: "common"})
    advancing.resolve(task.item, task.pk)
    assert checks.make(task, GOLD).key == labels(task)


def test_a_leads_own_response_makes_a_check_before_anyone_has_worked(project, labelling, lead):
    start_pair(project)
    task = answer_next(lead, labelling, truth)
    asked = {"kind": "gold", "explanation": ""}
    with pytest.raises(InputError, match="not resolved"):
        checks.make_as_asked(task, lead, assignment=None, **asked)
    with pytest.raises(InputError, match="no response"):
        checks.make_as_asked(task, lead, assignment=10**6, **asked)
    own = task.assignments.get().pk
    assert checks.make_as_asked(task, lead, assignment=own, **asked).key == truth(task)


def test_a_changed_key_marks_stored_answers_again(resolved, labelling, team, lead):
    check, cat = checks.make(resolved[0], GOLD), team[2]
    meet_check(cat, labelling, opposite)
    assert totals(cat) == (0, 2)
    card = overview.protections(labelling.project)[0]
    assert (card.right, card.asked, card.doubtful, card.failed) == (0, 2, 0, 0)
    row, label = next(iter(opposite(check.task)["labels"].items()))
    checks.edit(check, lead, key={"labels": {row: label}})
    assert totals(cat) == (1, 1)
    checks.edit(check, lead, is_in_use=False)
    assert (totals(cat), check.stage.gold_size) == ((0, 0), 0)
    assert check.task.assignments.get().asked is None
    checks.edit(check, lead, is_in_use=True)
    assert (totals(cat), check.stage.gold_size) == ((1, 1), 1)
    for bad in ({}, {"labels": {}}, {"labels": {row: "maybe"}}, {"labels": {"x": "common"}}):
        with pytest.raises(InputError):
            checks.edit(check, lead, key=bad)


def test_a_persons_page_opens_the_checks_that_they_met(resolved, labelling, team, lead, client_for):
    check = checks.make(resolved[0], GOLD)
    meet_check(team[3], labelling, opposite)
    shown = client_for(lead).get(reverse("person", args=["hotels", team[3].pk])).text
    assert reverse("quality_check", args=["hotels", check.pk]) in shown


def test_the_limit_holds_for_new_checks_and_for_those_put_back(resolved, lead, monkeypatch):
    monkeypatch.setitem(checks.LIMITS, GOLD, 1)
    first = checks.make(resolved[0], GOLD)
    with pytest.raises(InputError, match="can have 1"):
        checks.make(resolved[1], GOLD)
    checks.edit(first, lead, is_in_use=False)
    checks.make(resolved[1], GOLD)
    with pytest.raises(InputError, match="can have 1"):
        checks.edit(first, lead, is_in_use=True)


def test_picking_prefers_mixed_keys_and_spreads_over_items(resolved, labelling):
    assert [check.origin for check in picking.add_checks(labelling, 2)] == resolved[::2]
    assert len(picking.add_checks(labelling, 50)) == 2
    with pytest.raises(InputError, match="No resolved task"):
        picking.add_checks(labelling, 1)


def test_a_large_stage_is_sampled_from_end_to_end(labelling):
    row = {"stage": labelling, "state": "resolved", "payload": {}}
    ids = [task.pk for task in Task.objects.bulk_create(Task(**row) for _ in range(400))]
    sample = picking._sample(labelling, 40)
    assert 40 <= len(sample) <= 60
    assert min(sample) < ids[20]
    assert max(sample) >= ids[-21]


def test_one_annotators_labels_are_not_picked(project, labelling, team):
    set_overlap(labelling, 1)
    start_pair(project)
    work_through(team[0], labelling, truth)
    with pytest.raises(InputError, match="No resolved task"):
        picking.add_checks(labelling, 1)


def test_a_check_that_most_fail_is_doubted_until_its_key_is_mended(resolved, labelling, lead, join):
    check = checks.make(resolved[0], GOLD)
    checks.edit(check, lead, key=opposite(check.task))
    assert doubts.of(check) == [doubts.CONTRADICTED]
    for number in range(doubts.FEWEST_ANSWERS):
        for _ in range(2):
            start_pair(labelling.project)
        meet_check(join(f"p{number}"), labelling, truth)
    assert doubts.of(check) == [doubts.MOST_FAIL, doubts.CONTRADICTED]
    checks.edit(check, lead, key=truth(check.task))
    assert doubts.of(check) == []


def test_a_check_is_doubted_when_a_response_under_it_is_rejected(resolved, team, lead):
    check = checks.make(resolved[0], GOLD)
    assert doubts.of(check) == []
    resolved[0].assignments.filter(member=team[0]).update(state=Assignment.State.REMOVED)
    assert doubts.of(check) == [doubts.UNDERMINED]
    checks.edit(check, lead, key=check.key)
    assert doubts.of(check) == []


def test_the_score_of_one_label_and_who_has_seen_every_check(resolved, labelling, team, lead):
    for task in resolved[:2]:
        checks.make(task, GOLD)
    rules.change(labelling, lead, gold_percent=0)
    answer_next(team[2], labelling, truth)
    rated = doubts.rate(labelling.checks.all(), GOLD)
    assert doubts.best_guess(labelling, rated, 75) == doubts.Guess("Common", 67, False)
    assert doubts.best_guess(labelling, rated, 60).is_enough
    assert [desk.member for desk in doubts.out_of_checks(labelling)] == team[:2]


def test_a_studys_task_gives_a_check_but_no_practice_until_it_is_finished(project, team):
    facts = {"key": "study", "position": 9, "overlap": 2, "lease_minutes": 9}
    stage = Stage.objects.create(project=project, task_type="ratings", is_standalone=True, **facts)
    (task,) = standalone.add_tasks(stage, [standalone.Request(Ratings.screen("Fine."))])

    def rated(marks):
        return {"labels": {r["id"]: m for r, m in zip(task.payload["rows"], marks, strict=True)}}

    answer_next(team[0], stage, lambda _: rated("551"))
    with pytest.raises(InputError, match="Finish this task first"):
        checks.make(task, PRACTICE, answers=[rated("551")])
    answer_next(team[1], stage, lambda _: rated("455"))
    (check,) = picking.add_checks(stage, 5)
    assert check.key == {"labels": {"Coherence": "5", "Informativeness": "5"}}
    assert doubts.of(check) == []


def test_the_first_worker_meets_a_check_before_the_open_task_that_it_copies(
    project, labelling, lead, annotator
):
    start_pair(project), start_pair(project)
    origin = answer_next(lead, labelling, truth)
    check = checks.make(origin, GOLD, answers=[truth(origin)])
    annotator.desks.create(stage=labelling, next_check=2)
    met = list(iter(lambda: answer_next(annotator, labelling, truth), None))
    assert (len(met), met[2], met[-1]) == (5, check.task, origin)
    assert origin.slots.count() == labelling.overlap
    check_tallies()
