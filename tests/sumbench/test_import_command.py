import io
import json

import pytest
from django.core.management import CommandError, call_command

from annotation.models import Document, Project
from benchmark import snapshots, versions
from tests.modeling.formats.samples import as_json, pair, product, without

pytestmark = pytest.mark.django_db(transaction=True)


def sumbench(*arguments):
    out = io.StringIO()
    call_command(*map(str, arguments), "--json", stdout=out)
    return json.loads(out.getvalue())


def bring(path, *options, project="new"):
    return sumbench("import", path, "--project", project, "--workflow", "comparative", *options)


def test_it_makes_the_project_and_reports_counts(tmp_path):
    (tmp_path / "a.csv").write_text("wo,titel,was\nInn,Gut,Ruhig.\nInn,,\n")
    report = bring(tmp_path / "a.csv", "--map=entity=wo", "--map=text=titel", "--map=text=was")
    assert (report["entities"], report["documents"], report["skipped"]) == (1, 1, 1)
    assert report["skipped_rows"] == [{"place": "a.csv, line 3", "reason": "It has no text"}]
    assert Document.objects.get().text == "Gut\n\nRuhig."
    assert Project.objects.get().members.get().user.is_superuser


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (None, [], "No such file"),
        (b"[{", [], "not valid JSON"),
        (as_json([without(pair(), "_reviews")]), [], "Hotel A lacks"),
        (as_json([pair()]), ["--map", "stars=5"], "write FIELD=COLUMN"),
    ],
)
def test_a_failure_leaves_no_project(tmp_path, data, options, message):
    if data:
        (tmp_path / "a.json").write_bytes(data)
    with pytest.raises(CommandError, match=message):
        bring(tmp_path / "a.json", *options)
    assert not Project.objects.exists()


@pytest.mark.parametrize("format", ["cocotrip", "huggingface"])
@pytest.mark.parametrize("out", ["folder", "packed.zip"])
def test_an_export_imports_back_equal(tmp_path, format, out):
    named = pair(entity_a_name="Inn 😀", entity_a_region="Bath", common_summary=[])
    source = {"dev": [named], "train": [without(pair("007", "7"), "_uid")]}
    (tmp_path / "a.json").write_bytes(as_json(source))
    bring(tmp_path / "a.json", project="first")
    sumbench("export", "first", "--format", format, "--out", tmp_path / out)
    assert bring(tmp_path / out, project="second")["finished"] == 2
    first, second = (versions.find(project, None) for project in Project.objects.all())
    assert first.digest == second.digest
    assert bring(tmp_path / out, project="first")["documents"] == 0


@pytest.mark.parametrize("layout", ["coqasum", "huggingface"])
@pytest.mark.parametrize("out", ["out", "out.zip"])
def test_a_qa_export_imports_back_equal(tmp_path, layout, out):
    def bring_qa(project, *paths):
        report = sumbench("import", *paths, "--project", project, "--workflow", "qa")
        return report["finished"], Project.objects.get(slug=project).versions.get()

    (tmp_path / "val.json").write_bytes(as_json([product("K1", name="Kettle"), product("K2")]))
    (tmp_path / "train.json").write_bytes(as_json([product("K3", raw_summary="")]))
    _, first = bring_qa("first", tmp_path / "val.json", tmp_path / "train.json")
    sumbench("export", "first", f"--format={layout}", "--out", tmp_path / out, "--keep-order")
    count, second = bring_qa("second", tmp_path / out)
    assert count == 3
    assert list(snapshots.examples(second)) == list(snapshots.examples(first))


def test_reviews_make_no_qa_project(tmp_path):
    (tmp_path / "a.csv").write_text("entity,text\nInn,Quiet.\n")
    with pytest.raises(CommandError, match="workflow comparative"):
        sumbench("import", tmp_path / "a.csv", "--project", "new", "--workflow", "qa")
    assert not Project.objects.exists()


def test_a_table_is_not_stored_again_through_other_columns(tmp_path):
    (tmp_path / "a.csv").write_text("hotel,pros,cons\nInn,Clean,Loud\n")
    assert bring(tmp_path / "a.csv")["columns"]["a.csv"]["text"] == ["pros", "cons"]
    with pytest.raises(CommandError, match=r"imported before with text = pros \+ cons"):
        bring(tmp_path / "a.csv", "--map=text=pros")
    assert Document.objects.count() == 1


def test_it_says_what_was_frozen_and_what_had_no_split(tmp_path):
    (tmp_path / "a.json").write_bytes(as_json([pair()]))
    out = io.StringIO()
    call_command(
        "import", str(tmp_path / "a.json"), project="new", workflow="comparative", stdout=out
    )
    assert "Version 1 of the dataset is frozen: train " in out.getvalue()
    assert "Finished pairs with no split: 1" in out.getvalue()
    assert bring(tmp_path / "a.json")["version"] is None
