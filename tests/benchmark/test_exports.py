import json

import pytest

from annotation import projects
from annotation.corpus.importing import import_files
from annotation.models import Document, Item
from benchmark import exports, snapshots, versions
from modeling.formats.datasets import read_examples

LAYOUTS = pytest.mark.parametrize("format", ["cocotrip", "huggingface"])


@pytest.fixture
def imported_back(project, lead, tmp_path):
    """Return a function that exports the newest version, and freezes it in a new project."""

    def round_trip(format, name):
        version, _ = exports.save(project, format=format, out=tmp_path / name)
        assert set(map(snapshots.encode, read_examples([tmp_path / name]))) == set(
            map(snapshots.encode, snapshots.examples(version))
        )
        other = projects.create(name="Copy", slug="copy", workflow="comparative", lead=lead.user)
        import_files(other, [tmp_path / name])
        return other.versions.get()

    return round_trip


@LAYOUTS
@pytest.mark.parametrize("name", ["folder", "archive.zip"])
def test_an_export_imports_back_to_the_same_hash(project, add_pair, imported_back, format, name):
    awkward = ' "Café" 🙂\u2028\r\n\t<b>N/A</b> '
    add_pair("007", "1e3", references={"a": [awkward, "same", "same"], "b": [""], "common": ["1"]})
    add_pair("x|y", "007", references={"a": [""], "b": ["B."], "common": [""]})
    add_pair("é", "Z")
    Document.objects.filter(key="007-0").update(text=awkward)
    project.entities.filter(key="Z").update(name="", region="")
    version = versions.freeze(project).version
    assert version.sizes["dev"] == 0
    copy = imported_back(format, name)
    assert (copy.digest, copy.imported) == (version.digest, 3)


@LAYOUTS
def test_cocotrip_is_ready_once_imported_and_comes_back_equal(
    project, shared, imported_back, format
):
    import_files(project, [shared / "cocotrip" / f"{s}.json" for s in ("test", "train", "dev")])
    version = project.versions.get()
    assert version.sizes == {"train": 20, "dev": 10, "test": 18}
    assert imported_back(format, "out.zip").digest == version.digest


def answer(item, member, text):
    stage = item.project.stages.get(key="write")
    task = item.tasks.create(stage=stage, key=text, title=text, payload={}, state="resolved")
    assignment = task.assignments.create(stage=stage, member=member, state="counted", revision=1)
    assignment.responses.create(revision=1, data={"text": text})


def test_labels_stay_as_frozen_and_responses_move_on(project, add_pair, annotator, tmp_path):
    def exported(format):
        _, [path] = exports.save(project, format=format, out=tmp_path)
        responses = [json.loads(line)["responses"][0] for line in path.read_text().splitlines()]
        assert {response["annotator"] for response in responses} == {annotator.pseudonym}
        return [response["answer"]["text"] for response in responses]

    finished, removed = add_pair("a", "b"), add_pair("c", "d", state=Item.State.WITHDRAWN)
    answer(finished, annotator, "before")
    answer(removed, annotator, "left out")
    versions.freeze(project)
    answer(finished, annotator, "after")
    assert exported("labels") == ["before"]
    assert exported("responses") == ["before", "after", "left out"]
