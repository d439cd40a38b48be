import pytest

from annotation.engine import claiming, status
from annotation.models import Slot
from annotation.review import actions, log, people
from modeling.errors import InputError
from tests.annotation.review.conftest import answer_next, check_counting, contrastive, fresh, states
from tests.fixtures.work import (
    give,
    labels,
    let_leases_expire,
    set_overlap,
    take,
    texts,
    work_through,
)


@pytest.fixture(autouse=True)
def nothing_is_miscounted(db):
    yield
    check_counting()


@pytest.fixture
def first(written, labelling):
    return labelling.tasks.earliest("pk")


def of(task, member):
    return task.assignments.get(member=member)


def test_work_sent_back_is_its_authors_next_task_and_nobody_elses(first, writing, lead, team):
    actions.send_back(of(first, team[0]), " Read it again. ", lead)
    assert (fresh(first).result, writing.tasks.get().is_awaiting) == (None, True)
    assert take(team[3], first.stage) is None
    assert sum(status.review_counts(lead.project).values()) == 0
    for action in ("keep", "redo"):
        with pytest.raises(InputError, match="being done again"):
            actions.perform(action, writing.tasks.get(), lead)
    _, handed = claiming.claim(team[0], first.stage)
    assert (handed.task, handed.comment) == (first, "Read it again.")
    give(team[0], first, contrastive(first))
    assert (fresh(first.item).state, writing.tasks.get().is_stale) == ("done", False)


def test_redone_work_that_comes_out_differently_needs_a_decision(first, writing, lead, team):
    for member in team[:2]:
        actions.send_back(of(first, member), "No.", lead)
    for member in team[:2]:
        assert writing.tasks.get().is_awaiting
        answer_next(member, first.stage, contrastive)
    assert status.review_counts(lead.project)["stale"] == 1


def test_work_that_is_never_sent_again_goes_to_someone_else(first, lead, team):
    entry = actions.send_back(of(first, team[0]), "No.", lead)
    let_leases_expire()
    answer_next(team[3], first.stage)
    assert give(team[0], first, labels(first)).assignment.state == "late"
    with pytest.raises(InputError, match="sent again"):
        log.undo(entry, lead)


@pytest.mark.parametrize("is_undone", [True, False])
def test_the_author_lets_go_of_work_that_is_no_longer_sent_back(first, lead, team, is_undone):
    entry = actions.send_back(of(first, team[0]), "No.", lead)
    assert take(team[0], first.stage) == first
    if is_undone:
        log.undo(entry, lead)
    else:
        actions.reject(of(first, team[0]), lead)
    assert take(team[0], first.stage) is None
    assert take(team[3], first.stage) == (None if is_undone else first)


def test_sent_back_work_returns_after_a_stop(first, lead, team, django_capture_on_commit_callbacks):
    actions.send_back(of(first, team[0]), "No.", lead)
    with django_capture_on_commit_callbacks(execute=True):
        people.stop(team[0], lead)
    assert first.slots.filter(state=Slot.State.RETURNED).exists()
    people.resume(team[0], lead)
    assert take(team[0], first.stage) == first


def test_a_correction_outranks_later_votes_and_leaves_them_as_given(first, writing, lead, team):
    row = first.payload["sentences"][0]["id"]
    actions.correct(first, {row: "contrastive"}, lead)
    assert fresh(first).result["votes"][row] == {"common": 3}
    assert writing.tasks.get().is_stale
    actions.perform("more", first, lead)
    answer_next(team[3], first.stage)
    assert fresh(first).result["labels"][row] == "contrastive"
    actions.correct(first, {row: "common"}, lead)
    assert (fresh(first).corrections, writing.tasks.get().is_stale) == (None, False)
    for wrong in ({"none": "common"}, {row: "odd"}):
        with pytest.raises(InputError):
            actions.correct(first, wrong, lead)


def test_an_acceptance_lasts_until_the_result_changes(first, lead, team):
    actions.perform("accept", first, lead)
    give(team[0], first, labels(first))
    assert fresh(first).is_reviewed
    give(team[0], first, contrastive(first))
    assert not fresh(first).is_reviewed


def test_an_edit_reaches_the_references_and_yields_to_its_author(written, writing, lead, team):
    task = writing.tasks.get()
    box = next(iter(texts(task)["texts"]))
    entry = actions.edit(of(task, team[3]), {box: "Kind  staff."}, 1, lead)
    assert "Kind staff." in str(fresh(written).references)
    assert [r.edited_by for r in of(task, team[3]).responses.order_by("pk")] == [None, lead]
    give(team[3], task, texts(task, "Mine."))
    with pytest.raises(InputError, match="revised while"):
        actions.edit(of(task, team[3]), {box: "No."}, 2, lead)
    with pytest.raises(InputError, match="revised since"):
        log.undo(entry, lead)
    assert of(task, team[3]).responses.count() == 3


def test_votes_cannot_be_edited(first, lead, team):
    with pytest.raises(InputError, match="Only writing"):
        actions.edit(of(first, team[0]), {"text": "x"}, 1, lead)
    assert not lead.project.log.exists()


def test_undoing_a_rejection_takes_the_slot_from_whoever_only_holds_it(first, lead, team):
    entry = actions.reject(of(first, team[0]), lead)
    take(team[3], first.stage)
    log.undo(entry, lead)
    assert give(team[3], first, labels(first)).assignment.state == "late"
    with pytest.raises(InputError, match="already"):
        log.undo(entry, lead)


def test_undoing_a_rejection_never_exceeds_the_overlap(first, lead, team):
    entry = actions.reject(of(first, team[0]), lead)
    answer_next(team[3], first.stage)
    assert "kept but not counted" in log.undo(entry, lead).summary
    assert states(first) == {"ann": "late", "bob": "counted", "cat": "counted", "dan": "counted"}
    actions.count_again(of(first, team[0]), lead)
    assert first.slots.filter(state=Slot.State.FILLED).count() == 4


def test_an_undo_is_refused_where_later_work_rests_on_it(first, writing, lead, team):
    more = actions.perform("more", first, lead)
    answer_next(team[3], first.stage)
    rows = labels(first)["labels"]
    corrected = actions.correct(first, dict.fromkeys(rows, "contrastive"), lead)
    actions.correct(first, {next(iter(rows)): "common"}, lead)
    redone = actions.perform("redo", writing.tasks.get(), lead)
    work_through(team[0], writing, texts)
    for entry, reason in ((more, "filled"), (corrected, "later action"), (redone, "led to")):
        with pytest.raises(InputError, match=reason):
            log.undo(entry, lead)
        assert fresh(entry).can_undo


def test_undoing_a_decision_holds_back_the_work_begun_on_it(
    labelling, writing, lead, team, new_pair
):
    set_overlap(labelling, 2)
    new_pair()
    work_through(team[0], labelling, labels)
    task = answer_next(team[1], labelling, contrastive)
    answer_next(team[1], labelling)
    entry = actions.decide(task, labels(task)["labels"], lead)
    answer_next(team[2], writing, texts)
    log.undo(entry, lead)
    assert (fresh(task).state, writing.tasks.get().is_awaiting) == ("tied", True)


@pytest.mark.parametrize(
    ("votes", "state"),
    [("cc", "resolved"), ("cx", "open"), ("cxc", "open"), ("cxcc", "resolved"), ("cxcx", "tied")],
)
def test_agreement_ends_a_task_and_disagreement_buys_more(labelling, team, new_pair, votes, state):
    labelling.overlap, labelling.ends_on_agreement = 4, True
    labelling.save()
    new_pair()
    for member, vote in zip(team, votes, strict=False):
        task = answer_next(member, labelling, labels if vote == "c" else contrastive)
    assert (fresh(task).state, task.slots.count()) == (state, len(votes) + (state == "open"))


def test_finishing_early_buys_no_more_until_it_is_undone(labelling, lead, team, new_pair):
    labelling.ends_on_agreement = True
    labelling.save()
    new_pair()
    answer_next(team[0], labelling)
    task = answer_next(team[1], labelling, contrastive)
    entry = actions.perform("finish", task, lead)
    assert fresh(task).state == "tied"
    log.undo(entry, lead)
    assert take(team[2], labelling) == task


def test_restoring_an_item_can_be_undone_newest_first(written, lead):
    actions.remove_item(written, lead)
    actions.restore_item(written, lead)
    removed, restored = lead.project.log.order_by("pk")
    with pytest.raises(InputError, match="later action"):
        log.undo(removed, lead)
    log.undo(restored, lead)
    assert fresh(written).state == "withdrawn"
    log.undo(removed, lead)
    assert fresh(written).state == "done"
