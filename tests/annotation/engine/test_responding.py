import pytest

from annotation.engine import handed, responding
from annotation.models import Assignment, Response, Slot
from modeling.errors import InputError
from tests.fixtures.work import give, labels, let_leases_expire, set_overlap, take


@pytest.fixture
def task(labelling, team, new_pair):
    """The first member's task, at overlap 1."""
    set_overlap(labelling, 1)
    new_pair()
    return take(team[0], labelling)


def result(task):
    task.refresh_from_db()
    return set(task.result["labels"].values())


def test_a_repeated_submit_neither_doubles_the_work_nor_skips_a_task(task, team):
    first, again = (give(team[0], task, labels(task)) for _ in range(2))
    assert Response.objects.count() == again.desk.done == 1
    assert first.following == again.following is not None


def test_a_revision_is_appended_and_only_the_newest_counts(task, team):
    give(team[0], task, labels(task, "common"))
    give(team[0], task, labels(task, "contrastive"))
    assert list(Response.objects.order_by("pk").values_list("revision", flat=True)) == [1, 2]
    assert result(task) == {"contrastive"}
    assert task.slots.filter(state=Slot.State.FILLED).count() == 1


def test_a_delayed_retry_does_not_undo_a_revision(task, team):
    give(team[0], task, labels(task, "common"), request_id="first")
    give(team[0], task, labels(task, "contrastive"), request_id="second")
    give(team[0], task, labels(task, "common"), request_id="first")
    assert result(task) == {"contrastive"}


def test_late_work_counts_while_its_slot_is_free(task, team):
    let_leases_expire()
    assert give(team[0], task, labels(task)).assignment.state == "counted"


def test_late_work_counts_if_the_next_holder_lapsed_too(task, team, labelling):
    let_leases_expire()
    take(team[1], labelling)
    let_leases_expire()
    assert give(team[0], task, labels(task)).assignment.state == "counted"


def test_late_work_is_kept_uncounted_once_its_slot_is_taken(task, team, labelling):
    let_leases_expire()
    take(team[1], labelling)
    assert not responding.save_draft(team[0], labelling, task.pk, answer={}, version=0).will_count
    assert give(team[0], task, labels(task, "common")).assignment.state == "late"
    give(team[1], task, labels(task, "contrastive"))
    assert Response.objects.count() == 2
    assert result(task) == {"contrastive"}


def test_a_late_author_gets_the_task_back_with_their_answer(task, team, labelling):
    let_leases_expire()
    take(team[1], labelling)
    following = give(team[0], task, labels(task)).following.task
    responding.skip(team[1], labelling, task.pk)
    offered = give(team[0], following, labels(following)).following
    assert handed.working_answer(offered) == labels(task)
    assert give(team[0], task, labels(task)).assignment.state == "counted"


def test_a_draft_that_arrives_after_its_submit_is_refused(task, team, labelling):
    give(team[0], task, labels(task))
    receipt = responding.save_draft(team[0], labelling, task.pk, answer={"x": 1}, version=0)
    assert (receipt.is_saved, receipt.version) == (False, 1)
    assert handed.working_answer(task.assignments.get()) == labels(task)


def test_a_draft_survives_a_skip_and_a_refused_submit(task, team, labelling):
    responding.save_draft(team[0], labelling, task.pk, answer={"labels": {}}, version=0)
    with pytest.raises(InputError, match="Label sentence 1"):
        give(team[0], task, {"labels": {}})
    responding.skip(team[0], labelling, task.pk)
    assert task.assignments.get().draft == {"labels": {}}


def test_skipping_submitted_work_does_not_withdraw_it(task, team, labelling):
    give(team[0], task, labels(task))
    assert responding.skip(team[0], labelling, task.pk).assignment.state == "counted"


def test_nobody_can_answer_a_task_that_they_were_not_handed(task, team):
    with pytest.raises(Assignment.DoesNotExist):
        give(team[1], task, labels(task))


@pytest.mark.parametrize("text", ["a\0b", "\ud83d", "x" * 300_000], ids=["nul", "half", "huge"])
def test_text_that_cannot_be_stored_is_refused(task, team, labelling, text):
    with pytest.raises(InputError):
        responding.save_draft(team[0], labelling, task.pk, answer={"text": text}, version=0)


def test_text_that_only_looks_like_an_escape_is_stored(task, team, labelling):
    responding.save_draft(team[0], labelling, task.pk, answer={"text": r"\u0000"}, version=0)
    assert task.assignments.get().draft == {"text": r"\u0000"}


def test_an_outdated_window_cannot_overwrite_another_browsers_draft(task, team, labelling):
    def save(editor, text, version):
        options = {"answer": {"text": text}, "version": version, "editor": editor}
        return responding.save_draft(team[0], labelling, task.pk, **options)

    assert save("desk", "A", 0).is_saved
    assert save("desk", "AB", 0).is_saved  # the reply to its first was lost
    refused = save("phone", "x", 0)
    assert (refused.is_saved, refused.answer) == (False, {"text": "AB"})
    assert save("phone", "x", refused.version).is_saved
