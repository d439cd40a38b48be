import pytest

from benchmark import runs, snapshots
from benchmark.models import Output, Run
from jobs import queue
from modeling.errors import InputError


def test_a_run_stores_each_examples_own_summaries(version):
    run = runs.create(version, system="lexrank-tfidf", split="test", settings={"common_words": 7})
    runs.execute(run)
    run.refresh_from_db()
    assert (run.fitted_settings["contrastive_words"], run.fitted_settings["common_words"]) == (5, 7)
    assert [output.entry.split for output in run.outputs.all()] == ["test", "test"]


def test_outputs_line_up_with_their_examples(version):
    run = runs.create(version, system="lexrank-tfidf", settings={"contrastive_words": 99})
    runs.execute(run)
    assert run.outputs.count() == 5
    for output in run.outputs.all():
        assert snapshots.example(output.entry).sources[1].id in output.summaries["b"]


def test_two_attempts_store_once(version):
    run = runs.create(version, system="lexrank-tfidf")
    late = Run.objects.get(pk=run.pk)
    runs.execute(run)
    runs.execute(late)
    assert Output.objects.count() == 5


def test_a_cancelled_run_can_be_started_again(version, run_jobs):
    run = runs.create(version, system="lexrank-tfidf")
    assert runs.start(run)
    assert not runs.start(runs.create(version, system="lexrank-tfidf"))
    cancelled = run.job
    queue.cancel(cancelled)
    assert runs.start(run)
    queue.retry(cancelled)
    assert [job.state for job in run_jobs()] == ["succeeded", "succeeded"]
    assert (Run.objects.count(), Output.objects.count()) == (1, 5)


def test_an_interrupted_run_stores_nothing(version):
    def stop(done, total, note):
        if done == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        runs.execute(runs.create(version, system="lexrank-tfidf"), stop)
    assert (Run.objects.get().finished_at, Output.objects.count()) == (None, 0)


@pytest.mark.parametrize("given", [{"settings": {"encoder": "mine"}}, {"split": "holdout"}])
def test_refusals(version, given):
    with pytest.raises(InputError):
        runs.create(version, system="lexrank-bert", **given)


def test_each_version_numbers_its_own_runs(version, shop_version):
    asked = [(version, ""), (shop_version, ""), (version, "test"), (version, "")]
    made = [runs.create(on, system="lexrank-tfidf", split=split) for on, split in asked]
    assert [run.number for run in made] == [1, 1, 2, 1]
