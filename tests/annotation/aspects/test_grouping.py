import io

import pytest
from django.core.files.storage import default_storage

from annotation.aspects import classifiers, definitions, grouping, labels
from annotation.aspects.changes import training_of
from annotation.models import AspectTraining, Item, Sentence
from modeling.aspects.definitions import Definition

pytestmark = pytest.mark.usefixtures("gadget_aspects")


def aspects_of(*sentences):
    return [Sentence.objects.values_list("aspect__name", flat=True).get(pk=s.pk) for s in sentences]


def meanwhile(action):
    """Return a Progress that acts once, while the classifier reads the project's sentences."""
    pending = [action]

    def progress(done, total, note=""):
        if total < 4 and pending:
            pending.pop()()

    return progress


def test_one_job_groups_only_the_ungrouped(project, add_sentences, gadget_aspects, run_jobs):
    assert grouping.request_grouping(project) is None
    assert grouping.latest_grouping(project) is None
    set_already = add_sentences("my battery", aspect=gadget_aspects["screen"])
    withdrawn = add_sentences("my battery", state=Item.State.WITHDRAWN)
    new = add_sentences("my battery", "my screen")
    job = grouping.request_grouping(project)
    assert grouping.request_grouping(project) == job
    assert [ran.result for ran in run_jobs()] == [{"grouped": 2}]
    assert aspects_of(*set_already, *withdrawn, *new) == ["screen", None, "battery", "screen"]
    assert grouping.latest_grouping(project) == job


def test_an_encoder_that_cannot_be_loaded_fails_the_job(project, add_sentences, run_jobs, tmp_path):
    add_sentences("my battery")
    grouping.request_retraining(project, encoder=str(tmp_path))
    assert run_jobs()[0].error.startswith("Cannot load the sentence encoder")


def test_regrouping_spares_moves_and_started_pairs(project, add_sentences, gadget_aspects):
    screen = gadget_aspects["screen"]
    started = add_sentences("battery drains fast", state=Item.State.ACTIVE, aspect=screen)
    moved, free = add_sentences("battery lasts long", "battery drains fast", aspect=screen)
    labels.move(project, [moved.pk], screen.pk)
    assert grouping.retrain_and_regroup(project) == 1
    assert aspects_of(*started, moved, free) == ["screen", "screen", "battery"]


@pytest.mark.parametrize("name", ["battery", "screen"])
def test_a_move_teaches_even_after_its_pair_is_gone(project, add_sentences, gadget_aspects, name):
    (moved,) = add_sentences("jukebox quiz")
    labels.move(project, [moved.pk], gadget_aspects[name].pk)
    moved.side.item.delete()
    alike = add_sentences("a jukebox quiz")
    grouping.retrain_and_regroup(project)
    assert aspects_of(*alike) == [name]


def test_a_move_outranks_a_later_file(project, add_sentences, gadget_aspects):
    moved, twin = add_sentences("my battery", "My  battery")
    labels.move(project, [moved.pk], gadget_aspects["screen"].pk)
    labels.upload(project, "a.csv", io.BytesIO(b"sentence,aspect\nmy battery,battery\n"))
    grouping.retrain_and_regroup(project)
    assert aspects_of(moved, twin) == ["screen", "screen"]


def test_what_changes_during_a_regrouping_is_respected(project, add_sentences, gadget_aspects):
    screen = gadget_aspects["screen"]
    (started,) = add_sentences("my battery", aspect=screen)
    (moved,) = add_sentences("our battery", aspect=screen)

    def change():
        Item.objects.filter(pk=started.side.item_id).update(state=Item.State.ACTIVE)
        labels.move(project, [moved.pk], screen.pk)

    grouping.retrain_and_regroup(project, meanwhile(change))
    assert aspects_of(started, moved) == ["screen", "screen"]
    assert training_of(project).is_stale


def test_an_aspect_deleted_during_grouping_is_not_given(project, add_sentences, gadget_aspects):
    sentences = add_sentences("my battery", "my screen")
    grouping.group_sentences(
        project, meanwhile(lambda: definitions.delete(gadget_aspects["screen"]))
    )
    assert aspects_of(*sentences) == ["battery", "battery"]


def test_stale_until_every_sentence_has_met_the_changes(project, add_sentences):
    first = add_sentences("my battery", "loud woofer")
    grouping.group_sentences(project)
    assert not training_of(project).is_stale
    definitions.add(project, Definition("sound", "loud woofer bass"))
    later = add_sentences("woofer sound")
    grouping.group_sentences(project)
    assert aspects_of(*later) == ["sound"]
    assert training_of(project).is_stale
    grouping.retrain_and_regroup(project)
    assert aspects_of(*first) == ["battery", "sound"]
    assert not training_of(project).is_stale


def test_the_stored_classifier_outlives_renaming_and_reordering(
    project, add_sentences, gadget_aspects
):
    grouping.retrain_and_regroup(project)
    stored = training_of(project).file.name
    definitions.edit(gadget_aspects["battery"], Definition("power"))
    definitions.shift(gadget_aspects["battery"], 1)
    sentences = add_sentences("my battery", "my screen")
    grouping.group_sentences(project)
    assert aspects_of(*sentences) == ["power", "screen"]
    assert training_of(project).file.name == stored


def test_a_lost_file_is_trained_again(project, add_sentences):
    grouping.retrain_and_regroup(project)
    default_storage.delete(training_of(project).file.name)
    sentences = add_sentences("my screen")
    grouping.group_sentences(project)
    assert aspects_of(*sentences) == ["screen"]


def test_only_the_newest_classifier_is_kept(project, django_capture_on_commit_callbacks):
    def retrain():
        with django_capture_on_commit_callbacks(execute=True):
            classifiers.retrain(project, lambda *_: None)
        return training_of(project).file.name

    first, second = retrain(), retrain()
    assert [default_storage.exists(name) for name in (first, second)] == [False, True]
    files = default_storage.listdir("aspects")
    AspectTraining.objects.update(trained_revision=99)  # as if a later training had finished first
    assert retrain() == second
    assert default_storage.listdir("aspects") == files
