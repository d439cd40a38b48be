import io
import json

import pytest
from django.core.management import CommandError, call_command


def sumbench(*arguments):
    printed = io.StringIO()
    call_command(*map(str, arguments), stdout=printed)
    return printed.getvalue()


def test_a_version_and_its_export_get_the_same_audit(version, tmp_path):
    sumbench("export", "hotels", "--format", "cocotrip", "--out", tmp_path / "out")
    assert json.loads(sumbench("audit", "hotels", "--json")) == version.audit
    assert json.loads(sumbench("audit", tmp_path / "out", "--json")) == version.audit


def test_a_folder_comes_before_a_project_of_its_name_unless_a_version_is_named(
    version, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    sumbench("export", "hotels", "--format", "cocotrip", "--out", "hotels")
    assert sumbench("audit", "hotels").startswith("Audit of the files in hotels\n")
    assert sumbench("audit", "hotels", "--version", 1).startswith("Audit of version 1 of hotels\n")


def test_files_need_no_database(shared):
    text = sumbench("audit", shared / "coqasum/qa_summary_filtered_val.json")
    assert "answers: problem. First answers score 48.5/22.4/29.4" in text
    assert "What to do: " in text


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["hotel"], "no project 'hotel'"),
        (["hotels", "--version", 2], "no version 2"),
        (["missing.json"], "missing.json"),
        (["a.json", "--version", 1], "not with files"),
    ],
)
def test_mistakes(version, arguments, message):
    with pytest.raises(CommandError, match=message):
        sumbench("audit", *arguments)
