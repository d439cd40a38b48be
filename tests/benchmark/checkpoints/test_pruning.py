import pytest

from benchmark import checkpoints, runs
from benchmark.checkpoints import pruning
from benchmark.compare import asking
from benchmark.compare.questions import Question
from benchmark.compare.writers import Writer
from benchmark.models import Checkpoint
from modeling.errors import InputError
from tests.benchmark.checkpoints.conftest import named_by

# Files are deleted on commit.
pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def keep_one(settings, monkeypatch):
    settings.CHECKPOINTS_KEPT = 1
    monkeypatch.setattr("jobs.messages.announce", lambda *_: None)


def test_the_newest_the_marked_and_the_needed_stay(train, version, lead, counter, stored):
    marked = train(seed=1).checkpoint
    pruning.keep(marked, is_kept=True)
    awaited = train(seed=2).checkpoint
    runs.start(runs.decode_again(awaited, version, split="dev"))
    compared = train(seed=3).checkpoint
    asking.ask(lead, Question(version.project_id, Writer(counter, compared).key, 0, {}, []))
    old, newest = train(seed=4), train(seed=5).checkpoint
    kept = [newest, compared, awaited, marked]
    assert [*checkpoints.usable(version.project)] == kept
    assert stored() == named_by(*kept)

    pruned = Checkpoint.objects.get(run=old)
    assert (old.outputs.count(), old.scores.exists(), pruned.read_record().seed) == (3, True, 4)
    with pytest.raises(InputError, match="pruned"), checkpoints.opened(pruned):
        pass
    with pytest.raises(InputError, match="pruned"):
        pruning.keep(pruned, is_kept=True)
    assert train(seed=4).checkpoint.is_usable


def test_abandoned_resume_state_is_bounded(create, interrupt, project, stored, counter):
    first, *others = (interrupt(create(seed=seed), 1) for seed in range(4))
    pruning.prune(project)
    assert stored() == named_by(*(run.checkpoint for run in others))
    counter.taken.clear()
    runs.execute(first)
    assert (counter.taken, Checkpoint.objects.get(run=first).is_usable) == ([1, 2, 3], True)


def test_removing_a_run_removes_its_files(train, version, lead, stored):
    run = train()
    later = runs.decode_again(run.checkpoint, version, split="dev")
    with pytest.raises(InputError, match="run 2 of version 1"):
        runs.remove(run, by=lead)
    runs.remove(later, by=lead)
    assert stored() == named_by(run.checkpoint)
    runs.remove(run, by=lead)
    assert stored() == set()


def test_removing_a_project_removes_its_files_alone(train, version, shop_version, stored):
    runs.decode_again(train().checkpoint, version, split="dev")
    other = train(shop_version).checkpoint
    version.project.delete()
    assert stored() == named_by(other)
