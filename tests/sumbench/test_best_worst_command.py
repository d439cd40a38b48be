import csv
import io
import json

import pytest
from django.core.management import CommandError, call_command

from modeling.parts import parts_of


def run(path, *options):
    out = io.StringIO()
    call_command("best_worst", path, *options, stdout=out)
    return json.loads(out.getvalue()) if "--json" in options else out.getvalue()


@pytest.fixture
def score(tmp_path):
    def score(text, *options):
        (path := tmp_path / "votes.csv").write_text(text, "utf-8-sig")
        return run(path, "--json", *options)

    return score


def test_all_published_ruddit_scores_match(shared):
    found = run(shared / "judgments/ruddit_best_worst.csv.gz", "--json")
    with (shared / "judgments/ruddit_scores.csv").open() as file:
        published = {r["comment_id"]: float(r["offensiveness_score"]) for r in csv.DictReader(file)}
    assert len(published) == 6000
    assert max(abs(found["scores"][i] / 100 - score) for i, score in published.items()) < 0.00051
    assert len(found["odd_rows"]["same_best_and_worst"]) == 557


@pytest.mark.parametrize(
    "text",
    [
        "item1,item2,item3,best,worst\nx,y,z,x,z\ny,x,,y,x\n",
        "Votes\n\nItem 1;ITEM_2;item3; Best Item ;Worst item\nx;y;z;X;z\n;;;;\ny;x;;y;x\n",
        "worst,best,item3,item2,item1\n3,1,z,y,x\n2,1,,x,y\n",
        "item1,item2,item3,best,worst\nx,y,z,Item1,Item3\ny,x,,item1,item2\n",
    ],
)
def test_spellings_of_one_table(score, text):
    assert score(text) == {"scores": {"y": 50, "x": 0, "z": -100}, "judgments": 2, "odd_rows": {}}


def test_numbers_that_could_be_items_or_positions_need_a_word(score):
    text = "item1,item2,best,worst\n1,2,1,2\n2,1,1,2\n"
    with pytest.raises(CommandError, match=r"line 3.*item or a position"):
        score(text)
    assert score(text, "--answers", "items")["scores"] == {"1": 100, "2": -100}
    assert score(text.replace("best", "best position"))["scores"] == {"1": 0, "2": 0}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("item1,item2,best,worst\nx,y,x,y\nx,y,w,y\n", 'line 3: the best, "w", is none'),
        ("item1,item2,best,worst\nx,y,1,2\nx,y,0,1\n", "line 3.*positions: 1, 2"),
        ("item1,item2,best,worst\nx,y,x,\n", "line 2: the worst is empty"),
        ("item1,item2,best,worst\n", "no judgments"),
        ("a,b,best,worst\nx,y,x,y\n", "named item1"),
        ("item1,item2,best\nx,y,x\n", "no column for the worst"),
        ("item1,item2,best,Best,worst\nx,y,x,y,y\n", "several columns"),
        ("item1,item1,best,worst\nx,y,x,y\n", "two columns for item 1"),
        ("item1,item2,best,worst,criterion\nx,y,x,y,A\nx,y,y,x,B\n", "--criterion"),
    ],
)
def test_refusals_name_the_cause(score, text, message):
    with pytest.raises(CommandError, match=message):
        score(text)


def test_odd_rows_are_reported(tmp_path):
    (path := tmp_path / "v.csv").write_text("item1,item2,best,worst\nx,y,x,x\nx,y,,\nx,y,y,x\n")
    text = run(path)
    assert "  50.0  y" in text
    assert "cancels out: v.csv, line 2." in text
    assert "left out: v.csv, line 3." in text


def test_look_alike_names_are_one_and_other_case_is_reported(score):
    found = score("item1,item2,best,worst\né a,y,1,2\ne\u0301\u00a0a,Y,1,2\n")
    assert list(found["scores"]) == ["é a", "Y", "y"]
    assert found["odd_rows"] == {"other_case": ["votes.csv, line 3"]}


def test_examples_and_judges_bring_intervals_and_tests(score):
    rows = [f"{example},{judge},x,y,x,y" for example in range(20) for judge in "abc"]
    found = score("\n".join(["Example,Judge,item1,item2,best,worst", *rows]))["statistics"]
    assert found["judges"] == 3
    assert [(p["higher"], p["is_significant"]) for p in found["pairs"]] == [("x", True)]


def test_kinds_of_summary_are_scored_apart_and_pooling_is_said(score, tmp_path):
    one, other = (part.key for part in parts_of(range(2)) if part.kind == "contrastive")
    found = score(f"part,item1,item2,best,worst\n{one},x,y,x,y\n{other},x,y,x,y\nCommon,x,y,y,x\n")
    leads = {kind: own["scores"]["x"] for kind, own in found["parts"].items()}
    assert leads == {"contrastive": 100, "common": -100}
    assert "All parts pooled\n  33.3  x" in run(tmp_path / "votes.csv")


def test_a_spreadsheet_guard_is_no_part_of_a_name(score):
    found = score("item1,item2,same_as2,best,worst\n'=Co,'tis,'=Twin,'=Co,'tis\n")
    assert found["scores"] == {"=Co": 100, "'tis": -100, "=Twin": -100}
