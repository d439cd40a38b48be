import io
import json

import pytest
from django.core.management import CommandError, call_command

from benchmark import audits


@pytest.fixture
def sumbench():
    def call(*arguments):
        printed = io.StringIO()
        call_command(*map(str, arguments), "--json", stdout=printed)
        return json.loads(printed.getvalue())

    return call


@pytest.fixture
def dataset(version, sumbench, tmp_path):
    sumbench("export", "hotels", "--format", "huggingface", "--out", tmp_path / "dataset")
    return tmp_path / "dataset"


def test_freeze(add_pair, sumbench):
    for number in range(4):
        add_pair(f"a{number}", f"b{number}")
    first = sumbench("freeze", "hotels", "--shares", 3, 0, 1, "--seed", 2)
    assert first["splits"] == {"train": 3, "dev": 0, "test": 1}
    assert sumbench("freeze", "hotels") == first | {"is_new": False, "newly_placed": 0}


def test_export_takes_the_newest_version_unless_told(version, add_pair, sumbench, tmp_path):
    add_pair("x", "y")
    sumbench("freeze", "hotels")
    export = ["export", "hotels", "--format", "cocotrip", "--out", tmp_path / "out.zip"]
    assert sumbench(*export)["version"] == 2
    with pytest.raises(CommandError, match="already holds"):
        sumbench(*export, "--version", 1)
    assert sumbench(*export, "--version", 1, "--overwrite")["hash"] == version.digest
    with pytest.raises(CommandError, match=r"no version 7\. Its newest is 2"):
        sumbench(*export, "--version", 7)


def test_only_responses_need_no_version(project, sumbench, tmp_path):
    export = ["export", "hotels", "--out", tmp_path, "--format"]
    assert sumbench(*export, "responses")["files"] == [str(tmp_path / "responses.jsonl")]
    with pytest.raises(CommandError, match="sumbench freeze hotels"):
        sumbench(*export, "labels")


def test_systems(sumbench):
    names = [system["name"] for system in sumbench("systems")]
    assert names[:2] == ["lexrank-tfidf", "lexrank-bert"]
    assert set(names[2:]) == {"cocosum", "led", "hierled", "dedupled", "seq2seq"}


def test_summarize_fits_on_train_and_writes_one_split(version, dataset, sumbench, tmp_path):
    out = tmp_path / "new" / "outputs.json"
    report = sumbench(
        *("summarize", dataset, "--system", "lexrank-tfidf", "--split", "validation", "--out", out),
        *("--common-words", 2),
    )
    assert report["settings"] == {"contrastive_words": 5, "common_words": 2, "max_similarity": 0.6}
    a, b, common = json.loads(out.read_text())
    assert (a["part"], b["part"]) == ("a", "b")
    assert common == {
        "id": version.entries.get(split="dev").key,
        "part": "common",
        "pred": "Kind staff.",
        "ref": ["The staff are kind."],
    }


def test_summarize_takes_an_encoder_from_the_operator(dataset, sumbench, tiny_encoder, tmp_path):
    options = ["--system", "lexrank-bert", "--encoder", tiny_encoder, "--out", tmp_path / "o.json"]
    assert sumbench("summarize", dataset, *options)["summaries"] == 15


def test_summarize_names_what_is_wrong(dataset, sumbench, tmp_path):
    file = dataset / "data" / "test.jsonl"
    start, before = ["summarize", file, "--system", "lexrank-tfidf", "--out"], file.read_bytes()
    for rest, message in [
        ([tmp_path / "o.json", "--split", "dev"], "no dev examples. Its splits: test"),
        ([tmp_path / "o.json", "--encoder", "x"], "no setting encoder"),
        ([file], "something other than outputs"),
    ]:
        with pytest.raises(CommandError, match=message):
            sumbench(*start, *rest)
    assert file.read_bytes() == before


def test_freeze_and_export_print_the_audit(shop_version, tmp_path):
    lines = audits.summary_lines(shop_version.audit)
    assert any(": problem." in line for line in lines)  # every product has the same text
    for command in (["freeze"], ["export", "--format=rewrites", f"--out={tmp_path}"]):
        printed = io.StringIO()
        call_command(*command, "shop", stdout=printed)
        assert set(lines) < set(printed.getvalue().splitlines())


def test_summarize_on_coqasums_files(shop_version, sumbench, tmp_path):
    folder, out = tmp_path / "dataset", tmp_path / "outputs.json"
    sumbench("export", "shop", "--format", "coqasum", "--keep-order", "--out", folder)
    command = ["summarize", folder, "--system", "lexrank-tfidf", "--split", "test", "--out", out]
    assert sumbench(*command)["settings"] == {"summary_words": 9, "max_similarity": 0.6}
    [row] = json.loads(out.read_text())
    assert list(row) == ["id", "pred", "ref"]
    assert row["id"] == shop_version.entries.get(split="test").key
    with pytest.raises(CommandError, match="common_words does not apply"):
        sumbench(*command, "--common-words", 5)


def test_freeze_says_when_shares_did_nothing(version, add_pair):
    def says_so(*options):
        printed = io.StringIO()
        call_command("freeze", "hotels", *options, stdout=printed)
        return "had no effect" in printed.getvalue()

    assert says_so("--shares", 1, 1, 1)
    assert not says_so()
    add_pair("x", "y")
    assert not says_so("--shares", 1, 1, 1)


@pytest.mark.parametrize("held", ['rows.append({"pred": x})', '[{"pred": "", "ref": []}]', "[]"])
def test_summarize_replaces_only_its_own_outputs(dataset, sumbench, tmp_path, held):
    command = ["summarize", dataset, "--system", "lexrank-tfidf", "--out", tmp_path / "out"]
    assert sumbench(*command) == sumbench(*command)
    (tmp_path / "out").write_text(held)
    with pytest.raises(CommandError, match="something other than outputs"):
        sumbench(*command)
    assert (tmp_path / "out").read_text() == held


@pytest.mark.parametrize(
    ("slug", "format"), [("hotels", "cocotrip"), ("shop", "coqasum")], ids=["pairs", "products"]
)
def test_two_layouts_never_share_a_folder(shop_version, dataset, sumbench, slug, format):
    card = (dataset / "README.md").read_text()
    with pytest.raises(CommandError, match="in another format"):
        sumbench("export", slug, "--format", format, "--out", dataset, "--overwrite")
    assert (dataset / "README.md").read_text() == card
    sumbench("export", slug, "--format", "labels", "--out", dataset)
