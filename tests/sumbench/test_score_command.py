import io
import json

import pytest
from django.core.management import CommandError, call_command


def printed(*arguments):
    out = io.StringIO()
    call_command(*map(str, arguments), stdout=out)
    return out.getvalue()


def score(*arguments):
    return json.loads(printed("score", *arguments, "--json"))


def rouge(figures, suffix=""):
    return [figures[f"rouge{order}{suffix}"] for order in "12L"]


@pytest.fixture
def write(tmp_path):
    def to_file(rows):
        (tmp_path / "outputs.json").write_text(json.dumps(rows))
        return tmp_path / "outputs.json"

    return to_file


@pytest.fixture(scope="module")
def lexrank(shared, tmp_path_factory):
    """The dataset of CoCoTrip's dev pairs, and what `summarize` writes for it."""
    dataset, out = shared / "cocotrip/dev.json", tmp_path_factory.mktemp("outputs") / "out.json"
    printed("summarize", dataset, "--system", "lexrank-tfidf", "--out", out)
    return dataset, json.loads(out.read_bytes())


def test_coqasums_own_outputs(shared):
    found = score(shared / "coqasum/outputs/dedupled.json", "--metric", "rouge_first")
    assert rouge(found) == pytest.approx([52.54, 27.01, 31.53], abs=0.005)
    assert rouge(found, "_first") == pytest.approx([52.70, 27.24, 31.68], abs=0.005)
    assert (found["examples"], found["warnings"]) == (144, [])
    assert list(found["signatures"]) == ["rouge", "rouge_first", "length"]


def test_signatures_are_equal_only_for_the_same_references(shared, write):
    rows = json.loads((shared / "coqasum/outputs/led.json").read_bytes())
    signatures = score(shared / "coqasum/outputs/lexrank.json")["signatures"]
    assert score(write(rows[::-1]))["signatures"] == signatures
    assert score(write(rows[1:]))["signatures"]["rouge"] != signatures["rouge"]


def test_cocosums_own_outputs_count_each_test_pair_once(shared):
    both = [shared / f"cocotrip/outputs/{kind}.json" for kind in ("contrastive", "common")]
    found = score(*both, "--human-bound")
    assert (found["split"], found["examples"]) == ("test", 18)
    # These are py-rouge's figures, which plain stemming comes near.
    assert rouge(found["contrastive"]) == pytest.approx([41.97, 11.97, 24.08], abs=0.5)
    assert rouge(found["common"]) == pytest.approx([45.36, 19.17, 32.35], abs=0.5)
    assert found["distinctiveness"] == pytest.approx(73.4, abs=0.5)
    assert rouge(found["human_bound"]["common"]) == pytest.approx([51.82, 19.16, 39.45], abs=0.005)
    assert score(*both, "--split", "val")["examples"] == 10

    alone = score(both[1])
    assert rouge(alone["common"]) == rouge(found["common"])
    assert "contrastive" not in alone and "distinctiveness" not in alone

    sourced = score(*both, "--dataset", shared / "cocotrip/test.json")
    assert rouge(sourced["contrastive"]) == pytest.approx(rouge(found["contrastive"]))
    assert sourced["contrastive"]["novel4"] > 50


def test_what_summarize_writes_scores_alike_with_no_ids_or_with_its_dataset(lexrank, write):
    dataset, rows = lexrank
    found = score(write(rows), "--per-example")
    assert found["per_example"]["id"] == [row["id"] for row in rows[::3]]
    assert sum(found["per_example"]["distinctiveness"]) / 10 == pytest.approx(
        found["distinctiveness"]
    )
    no_ids = score(write([{key: row[key] for key in ("part", "pred", "ref")} for row in rows]))
    assert (no_ids["common"], no_ids["contrastive"]) == (found["common"], found["contrastive"])
    no_references = [{key: row[key] for key in ("id", "part", "pred")} for row in rows]
    sourced = score(write(no_references), "--dataset", dataset)
    assert rouge(sourced["common"]) == rouge(found["common"])
    assert sourced["contrastive"]["novel1"] < 1


@pytest.mark.parametrize("with_dataset", [False, True])
def test_a_missing_output_is_named_and_scored_only_on_request(lexrank, write, with_dataset):
    dataset, rows = lexrank
    arguments = [write(rows[1:]), *["--dataset", dataset] * with_dataset]
    with pytest.raises(CommandError, match=r"--partial\.\n1 missing: \d+\|\d+, part a"):
        score(*arguments)
    found = score(*arguments, "--partial")
    assert found["examples"] == 9 and rows[0]["id"] in found["warnings"][0]


def test_an_empty_output_scores_0_with_a_warning(write):
    path = write([{"pred": "Warm pool", "ref": ["warm pools"]}, {"pred": "", "ref": ["A bar"]}])
    text = printed("score", path)
    assert text.startswith("Warning: 1 empty: ") and "2 products" in text
    assert "  ROUGE-1    50.00\n" in text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--metric", "bleu"], "no metric 'bleu'. Choose from: rouge, "),
        (["--metric", "support"], "Give them with --dataset"),
        (["--metric", "rouge,distinctiveness"], "is for pairs"),
        (["--split", "dev"], "no dev split in the outputs"),
    ],
)
def test_what_cannot_be_done_is_explained(write, options, message):
    with pytest.raises(CommandError, match=message):
        score(write([{"pred": "Pool", "ref": ["Pool"]}]), *options)


def test_two_systems_or_two_splits_are_not_scored_as_one(write):
    rows = [{"pred": "Pool", "ref": [text]} for text in ("Pool", "Bar")]
    with pytest.raises(CommandError, match="one system at a time"):
        score(write([rows[0] | {"system": "one"}, rows[1] | {"system": "other"}]))
    with pytest.raises(CommandError, match=r"dev, train\. Choose one with --split"):
        score(write([rows[0] | {"split": "train"}, rows[1] | {"split": "dev"}]))
