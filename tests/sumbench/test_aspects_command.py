import csv
import io
import json

import pytest
from django.core.management import CommandError, call_command

from annotation.aspects import labels

GADGETS = ["--aspect", "battery: battery charge", "--aspect", "screen"]


@pytest.fixture
def group(tmp_path):
    """Return a function that runs the command on a text, and gives its report and its rows."""

    def run(text, *options, out=tmp_path / "out.csv"):
        (tmp_path / "in.csv").write_text(text, encoding="utf-8")
        printed = io.StringIO()
        arguments = [tmp_path / "in.csv", "--out", out, "--json", *options]
        call_command("aspects", *map(str, arguments), stdout=printed)
        with out.open(encoding="utf-8", newline="") as file:
            return json.loads(printed.getvalue()), list(csv.reader(file))

    return run


def test_it_needs_no_options_and_no_database(group):
    _, rows = group("sentence\nThe waffles were superb.\nOur bathroom was filthy.\n")
    assert [row[1] for row in rows] == ["aspect", "food", "room"]


def test_columns_rows_and_earlier_labels_are_kept(group, tiny_encoder):
    text = 'id;Sentence;Aspect\n007;"my\nscreen, é";old\n8;;\n9;my battery;\n'
    report, rows = group(text, *GADGETS, "--encoder", tiny_encoder)
    assert rows == [
        ["id", "Sentence", "original_aspect", "aspect"],
        ["007", "my\nscreen, é", "old", "screen"],
        ["8", "", "", ""],
        ["9", "my battery", "", "battery"],
    ]
    assert (report["rows"], report["aspects"]) == (3, {"screen": 1, "battery": 1})


def test_formulas_stay_text_and_other_cells_stay_as_they_are(group, tiny_encoder):
    formulas = ["=1+1", "@SUM(A1)", "-2+cmd|x"]
    plain = ["-5", "- nice pool (heated)", "+1 555"]
    _, rows = group("\n".join(["sentence", *formulas, *plain]), "--encoder", tiny_encoder)
    assert [row[0] for row in rows[1:]] == [f"'{cell}" for cell in formulas] + plain


def test_training_on_a_labelled_file(group, tiny_encoder, tmp_path):
    taught = "".join(f"volt {n},battery\npixel {n},screen\n" for n in range(50))
    (tmp_path / "labels.csv").write_text(f"sentence,aspect\n{taught}orphan,\n")
    options = [*GADGETS, "--encoder", tiny_encoder, "--train", tmp_path / "labels.csv"]
    report, rows = group("sentence\npixel\nvolt\n", *options)
    assert [row[1] for row in rows[1:]] == ["screen", "battery"]
    assert (report["labels"], report["held_out"]) == (100, 20)
    assert report["skipped"] == [["labels.csv, line 102", "It has no aspect."]]


def test_a_projects_aspects_and_labels(group, project, gadget_aspects):
    labels.upload(project, "a.csv", io.BytesIO(b"sentence,aspect\nscreen saver,battery\n"))
    _, rows = group("sentence\nmy screen cracked\nScreen saver\n", "--project", project.slug)
    assert [row[1] for row in rows[1:]] == ["screen", "battery"]


def test_refusals_come_before_any_work(group, tmp_path):
    with pytest.raises(CommandError, match="no column for the sentence"):
        group("review,stars\nNice,5\n")
    with pytest.raises(CommandError, match="would replace a file that is read"):
        group("sentence\nNice\n", out=tmp_path / "in.csv")
    with pytest.raises(CommandError, match="a folder that exists"):
        group("sentence\nNice\n", out=tmp_path / "missing" / "out.csv")
    with pytest.raises(CommandError, match="Give --project alone"):
        group("sentence\nNice\n", "--project", "hotels", *GADGETS)
    assert not (tmp_path / "out.csv").exists()
