import hashlib
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.files.storage import default_storage
from django.db import connection

from annotation.models import Item
from benchmark import selection, snapshots, versions
from modeling.errors import InputError


def splits(project):
    return dict(project.entities.values_list("key", "split"))


def elsewhere(function):
    """Run on another connection, as another process would."""

    def run():
        try:
            return function()
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool:
        return pool.submit(run).result()


def test_a_version_is_its_hashed_file(version):
    with default_storage.open(version.examples_file.name) as file:
        assert hashlib.sha256(file.read()).hexdigest() == version.digest
    assert version.sizes == {"train": 2, "dev": 1, "test": 2}
    entries = list(version.entries.all())
    assert list(snapshots.examples(version)) == [snapshots.example(entry) for entry in entries]
    assert [example.id for example in snapshots.examples(version, "dev")] == [entries[2].key]


def test_empty_references_are_counted_and_left_out(version):
    assert version.empty_references == 10
    assert {e.references["common"] for e in snapshots.examples(version)} == {
        ("The staff are kind.",)
    }


def test_unchanged_content_makes_no_version(project, version, add_pair):
    add_pair("x", "y", state=Item.State.DRAFT)
    assert versions.freeze(project, seed=5) == (version, False, 0, False)


def test_later_edits_make_a_new_version_and_leave_the_old(project, version):
    before = list(snapshots.examples(version))
    project.entities.update(name="Renamed")
    assert versions.freeze(project).version.digest != version.digest
    assert list(snapshots.examples(version)) == before
    with pytest.raises(TypeError):
        version.save()


def test_going_back_to_old_content_makes_it_the_newest(project, version):
    item = project.items.filter(key="a0|b0")
    item.update(state=Item.State.WITHDRAWN)
    versions.freeze(project)
    item.update(state=Item.State.DONE)
    versions.freeze(project)
    assert (versions.find(project).number, versions.find(project).digest) == (3, version.digest)


def test_entities_keep_their_splits(project, version, add_pair):
    before = splits(project)
    add_pair("new", "a0")
    add_pair("x", "y")
    versions.freeze(project, shares={"train": 0, "dev": 1, "test": 0}, seed=9)
    assert splits(project) == before | {"new": before["a0"], "x": "dev", "y": "dev"}
    assert versions.split_defaults(project) == ({"train": 0, "dev": 1, "test": 0}, 9)


def test_what_is_left_out_has_a_reason_and_gets_no_split(project, version, add_pair):
    by_split = {split: key for key, split in splits(project).items()}
    bridge = add_pair(by_split["test"], by_split["train"])
    draft = add_pair("x", "y", state=Item.State.DRAFT)
    add_pair("p", "q")
    omissions = versions.freeze(project).version.omissions
    assert dict(omissions.values_list("title", "reason")) == {
        bridge.title: "Would bridge two splits: train and test",
        draft.title: "Not started",
    }
    assert splits(project)["x"] == ""


def test_nothing_finished(project, add_pair):
    add_pair("x", "y", state=Item.State.DRAFT)
    with pytest.raises(InputError, match=r"Nothing is finished.*Not started \(1\)"):
        versions.freeze(project)


def test_a_cancelled_freeze_settles_nothing(project, add_pair):
    def cancel(done, total, note):
        if total:
            raise KeyboardInterrupt

    add_pair("x", "y")
    with pytest.raises(KeyboardInterrupt):
        versions.freeze(project, progress=cancel)
    assert (project.versions.count(), set(splits(project).values())) == (0, {""})


def test_queries_do_not_grow_with_pairs(project, add_pair, django_assert_max_num_queries):
    for number in range(40):
        add_pair(f"a{number}", f"b{number}")
    with django_assert_max_num_queries(31):
        versions.freeze(project)


@pytest.mark.concurrency
@pytest.mark.django_db(transaction=True)
def test_a_freeze_neither_blocks_nor_sees_work_done_meanwhile(project, add_pair, monkeypatch):
    add_pair("x", "y")
    load = selection.load

    def load_after_an_edit(chosen):
        elsewhere(lambda: project.items.update(state=Item.State.ACTIVE, references=None))
        return load(chosen)

    monkeypatch.setattr(selection, "load", load_after_an_edit)
    [example] = snapshots.examples(versions.freeze(project).version)
    assert example.references["b"] == ("The rooms are small.",)
    assert project.items.get().references is None


@pytest.mark.concurrency
@pytest.mark.django_db(transaction=True)
def test_two_freezes_at_once_make_one_version(project, add_pair):
    for number in range(9):
        add_pair(f"a{number}", f"b{number}")
    rivals = []

    def overtake(done, total, note):
        if total and not rivals:
            rivals.append(elsewhere(lambda: versions.freeze(project, seed=1).version))

    assert versions.freeze(project, seed=2, progress=overtake) == (rivals[0], False, 0, False)
    kept = splits(project)
    assert all(kept[e.sources[0].id] == e.split for e in snapshots.examples(rivals[0]))


def test_an_item_with_only_empty_references_is_left_out_and_takes_no_split(project, add_pair):
    add_pair("a", "b")
    add_pair("x", "y", references={"a": [""], "b": [" "], "common": []})
    version = versions.freeze(project).version
    assert (version.size, version.omissions.get().reason) == (1, "All of its references are empty")
    assert project.entities.get(key="x").split == ""
