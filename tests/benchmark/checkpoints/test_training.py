import platform

import pytest
from django.core.files.storage import default_storage

from annotation.models import Document, Item
from benchmark import checkpoints, runs, versions
from benchmark.models import Checkpoint, Run
from jobs import queue
from modeling.errors import InputError
from tests.benchmark.checkpoints.conftest import named_by

REVIEW = "A spare hotel."


@pytest.fixture
def add_hotel(project):
    def add(key, **fields):
        entity = project.entities.create(key=key, **fields)
        entity.documents.create(key="0", text=f"{key}: {REVIEW}", word_count=3, sentence_spans=[])
        return entity

    return add


def test_a_run_trains_and_summarizes_the_held_out_splits(train, version, stored, tmp_path):
    run = train()
    assert [output.entry.split for output in run.outputs.order_by("entry")] == [
        "dev",
        "test",
        "test",
    ]
    output = run.outputs.first()
    assert (output.summaries["a"], output.notes) == ("3 steps, 4 beams", {"tokens_cut": 7})
    assert set(run.scores.values_list("split", flat=True)) == {"dev", "test"}
    [checkpoint] = checkpoints.usable(version.project)
    assert checkpoint.read_record().dataset_hash == version.digest
    assert not [name for name in checkpoint.files if name.startswith("resume")]
    assert stored() == named_by(checkpoint)
    assert not [*tmp_path.glob("scratch/*")]


def test_an_interrupted_run_resumes_from_the_storage(create, interrupt, counter, stored):
    run = interrupt(create(), 2)
    checkpoint = Checkpoint.objects.get()
    assert ([p["step"] for p in checkpoint.history], stored()) == ([1, 2], named_by(checkpoint))
    assert not checkpoints.usable(checkpoint.project)
    runs.execute(run)
    assert (counter.taken, run.outputs.count()) == ([1, 2, 3], 3)


def test_retry_after_cancel_resumes(create, when, counter, run_jobs, monkeypatch):
    monkeypatch.setattr("jobs.running.SECONDS_BETWEEN_REPORTS", 0)
    runs.start(run := create())
    when(1, lambda: queue.cancel(run.job))
    assert [job.state for job in run_jobs()] == ["cancelled"]
    queue.retry(run.job)
    assert [job.state for job in run_jobs()] == ["succeeded"]
    assert counter.taken == [1, 2, 3]


def test_an_unchanged_file_is_stored_once(create, interrupt):
    run = interrupt(create(), 1)
    first = Checkpoint.objects.get().files
    interrupt(run, 3)
    last = Checkpoint.objects.get().files
    assert [first[n] == last[n] for n in ("resume/plan.json", "resume/step")] == [True, False]


def test_a_run_that_failed_after_training_does_not_train_again(create, interrupt, counter):
    run = interrupt(create(), "decoding")
    runs.execute(run)
    assert counter.taken == [1, 2, 3]
    assert run.fitted_settings["beams"] == 4
    assert run.outputs.first().summaries["a"] == "3 steps, 4 beams"


def test_a_stale_attempt_cannot_write_over_a_newer_one(create, when, interrupt, stored):
    run = create(steps=5)
    when(1, lambda: interrupt(Run.objects.get(), 4))
    with pytest.raises(InputError, match="taken it over"):
        runs.execute(run)
    checkpoint = Checkpoint.objects.get()
    with default_storage.open(checkpoint.files["resume/step"]["path"]) as file:
        assert (file.read(), len(checkpoint.history)) == (b"4", 4)
    assert stored() == named_by(checkpoint)


def test_a_save_that_breaks_off_leaves_the_last_one_whole(
    create, when, counter, stored, monkeypatch
):
    def fail(*_, **__):
        raise OSError

    run = create()
    with monkeypatch.context() as patch, pytest.raises(OSError):
        when(1, lambda: patch.setattr("benchmark.checkpoints.training._Attempt._switch", fail))
        runs.execute(run)
    assert stored() > named_by(Checkpoint.objects.get())
    runs.execute(run)
    assert (counter.taken, stored()) == ([1, 2, 2, 3], named_by(Checkpoint.objects.get()))


def test_damaged_state_is_not_resumed(create, interrupt, counter, settings):
    run, lines = interrupt(create(), 2), []
    (settings.MEDIA_ROOT / Checkpoint.objects.get().files["resume/step"]["path"]).write_text("9")
    runs.execute(run, log=lines.append)
    assert counter.taken == [1, 2, 1, 2, 3]
    assert "resume/step" in lines[0]


def test_the_corpus_holds_only_spare_entities_and_stays_put(
    create, interrupt, counter, add_hotel, add_pair
):
    add_pair("drafted", "too", state=Item.State.DRAFT)
    add_hotel("placed", split="test")
    spare = add_hotel("spare")
    run = interrupt(create(uses_corpus=True), 1)
    add_hotel("late")
    spare.documents.create(key="1", text="Late.", digest="1", word_count=1, sentence_spans=[])
    runs.execute(run)
    assert counter.corpora == [[(f"spare: {REVIEW}",)]] * 2
    assert Checkpoint.objects.get().read_record().trained_on.corpus == ["spare"]


def test_what_cannot_be_trained_is_refused(version, create):
    with pytest.raises(InputError, match="project has none"):
        create(uses_corpus=True)
    with pytest.raises(InputError, match="operator"):
        create(model="org/other")
    for split in ("", "train"):
        with pytest.raises(InputError, match="choose dev or test"):
            runs.create(version, system="counter", split=split)
    assert not Run.objects.exists()


def test_without_a_train_split_only_a_model_as_it_is_runs(project, add_pair):
    add_pair("x", "y")
    version = versions.freeze(project, shares={"train": 0, "dev": 0, "test": 1}).version
    with pytest.raises(InputError, match="no train split"):
        runs.create(version, system="counter")
    runs.execute(run := runs.create(version, system="counter", settings={"steps": 0}))
    assert (run.outputs.count(), Checkpoint.objects.count()) == (1, 0)
    assert Run.objects.get().libraries["python"] == platform.python_version()
    assert "Seed" not in dict(run.all_settings)


def test_the_worker_checks_the_model_again(create, settings, counter):
    run = create()
    settings.MODELS = ["org/other"]
    with pytest.raises(InputError, match="operator"):
        runs.execute(run)
    assert counter.taken == []


def test_decoding_again_trains_nothing(train, version, counter):
    first = train()
    run = runs.decode_again(first.checkpoint, version, settings={"beams": 2}, split="test")
    runs.execute(run)
    assert {output.summaries["a"] for output in run.outputs.all()} == {"3 steps, 2 beams"}
    assert (counter.taken, Checkpoint.objects.count()) == ([1, 2, 3], 1)
    assert run.title == "Counter (beams 2)"
    again = runs.decode_again(first.checkpoint, version, settings={"beams": 2}, split="test")
    assert (again, runs.decode_again(first.checkpoint, version, settings={"beams": 4})) == (
        run,
        first,
    )
    with pytest.raises(InputError, match="train again"):
        runs.decode_again(first.checkpoint, version, settings={"steps": 9})
    with pytest.raises(InputError, match="trained on"):
        runs.decode_again(first.checkpoint, version, split="train")


def test_a_later_version_may_not_test_on_the_corpus(train, project, add_hotel, add_pair):
    add_hotel("spare", name="Hotel spare", region="Oslo")
    checkpoint = train(uses_corpus=True).checkpoint
    add_pair("spare", "new")
    later = versions.freeze(project, shares={"train": 0, "dev": 0, "test": 1}).version
    with pytest.raises(InputError, match="spare"):
        runs.decode_again(checkpoint, later)
    runs.execute(run := runs.decode_again(checkpoint, later, split="dev"))
    assert run.outputs.get().entry.version == later


def test_a_test_entity_that_copies_one_in_train_is_refused_before_training(
    version, project, add_pair, create, counter
):
    add_pair("copy", "other")
    original = project.entities.filter(split="train").first()
    for review in Document.objects.filter(entity__key__in=[original.key, "copy"]):
        review.text = f"Review {review.digest} " + "goes on and on " * 6
        review.save()
    later = versions.freeze(project, shares={"train": 0, "dev": 0, "test": 1}).version
    with pytest.raises(InputError, match=r"copy \(by its text\)"):
        runs.execute(create(later))
    assert counter.taken == []
