import json
from dataclasses import replace

import datasets
import mlcroissant
import pytest
from huggingface_hub import DatasetCard

from modeling.examples import Origin
from modeling.exports import coqasum, huggingface, rewrites, targets
from tests.modeling.exports.products import LABELLED, REWRITES, product, unlabelled

PLAIN = unlabelled(("Is it red?", "Yes, café red."), ("Is it red?", "No."))
MIXED = [
    product("007", PLAIN, "train", category="<b>|Toys", summary=["Red."]),
    product("B02", split="test", raw="The sleeve fits a laptop.", summary=["Fits.", "It fits."]),
]
ANNOTATION = [
    {"edit": "Yes it fits.", "is_selected": False, "error_score": 2, "wid": "annotator-1"},
    {"edit": REWRITES[1].text, "is_selected": True, "error_score": 0, "wid": "annotator-2"},
    {"edit": "It fits a laptop.", "is_selected": False, "error_score": 1.5, "wid": "annotator-3"},
]


@pytest.fixture
def export(release, tmp_path):
    def write(layout, examples=MIXED, *, shuffle=False):
        rewritten = {"train": 0, "dev": 0, "test": 1}
        made = release(examples, of_products=True, rewritten=rewritten, imported=len(examples))
        targets.save(layout.files(made.shuffled() if shuffle else made), tmp_path / "out")
        return tmp_path / "out"

    return write


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    return lambda folder: datasets.load_dataset(str(folder), cache_dir=tmp_path / "cache")


def products(folder, split):
    return json.loads((folder / f"qa_summary_filtered_{split}.json").read_text("ascii"))


def test_coqasums_files(export):
    folder = export(coqasum)
    assert products(folder, "val") == []
    [record] = products(folder, "test")
    seed, *others = record.pop("qa_pair")
    assert record == {
        "asin": "B02",
        "category": "Bags",
        "name": "",
        "raw_summary": "The sleeve fits a laptop.",
        "summary": ["Fits.", "It fits."],
    }
    assert seed == {
        "qid": "3",
        "qaid": "7",
        "questionType": "yes/no",
        "question": "Does a laptop fit?",
        "answer": "Yes, easily.",
        "origin": "seed",
        "annotation": ANNOTATION,
    }
    assert [("annotation" in pair, pair["origin"]) for pair in others] == [
        (False, "same_question"),
        (False, "similar_question"),
    ]


def test_a_stand_in_is_named_and_is_no_seed_to_a_loader(export):
    pairs = products(export(coqasum, shuffle=True), "train")[0]["qa_pair"]
    assert {p["answer"]: p["origin"] for p in pairs} == {"Yes, café red.": "stand_in", "No.": ""}
    assert not any("annotation" in pair for pair in pairs)


def test_a_seed_whose_rewrites_are_unknown_is_still_a_seed_to_a_loader(export):
    folder = export(coqasum, [product(passages=(replace(PLAIN[0], origin=Origin.SEED),))])
    assert products(folder, "test")[0]["qa_pair"][0]["annotation"] == []


@pytest.mark.parametrize(("shuffle", "said"), [(True, "are shuffled"), (False, "imported order")])
def test_the_card_has_the_audit_the_order_and_each_category(export, shuffle, said):
    text = (export(coqasum, shuffle=shuffle) / "README.md").read_text()
    assert said in text
    assert r"- No \<b\>leak\</b\>." in text
    assert r"| \<b\>\|Toys | 1 | 2 | 15.0 | n/a | 2.0 |" in text
    assert "| All categories | 2 | 5 |" in text
    assert "review" not in text


@pytest.mark.parametrize("examples", [MIXED, MIXED[:1]], ids=["annotated", "no annotation"])
def test_datasets_and_mlcroissant_read_the_products(export, load, examples):
    folder = export(huggingface, examples)
    loaded = load(folder)
    for split in loaded:
        lines = (folder / "data" / f"{split}.jsonl").read_text().splitlines()
        assert loaded[split].to_list() == list(map(json.loads, lines))
    [train] = loaded["train"]
    assert (train["id"], [pair["annotation"] for pair in train["qa_pair"]]) == ("007", [[], []])

    described = mlcroissant.Dataset(folder / "croissant.json")
    assert not described.metadata.issues.errors
    [record] = described.records("train")
    answers = [pair["train/qa_pair/answer"].decode() for pair in record["train/qa_pair"]]
    assert (answers, record["train/summary"]) == (["Yes, café red.", "No."], [b"Red."])


def test_datasets_and_mlcroissant_read_the_rewrites(export, load):
    folder = export(rewrites)
    loaded = load(folder)
    assert list(loaded) == ["test"]
    [row] = loaded["test"]
    assert (row["question"], row["answer"]) == ("Does a laptop fit?", "Yes, easily.")
    assert (row["rewrite"], row["annotation"]) == ("The sleeve fits a laptop.", ANNOTATION)
    assert DatasetCard.load(folder / "README.md").data.pretty_name == "Hotels: rewrites"

    [record] = mlcroissant.Dataset(folder / "croissant.json").records("test")
    assert [
        (one["test/annotation/error_score"], one["test/annotation/is_selected"])
        for one in record["test/annotation"]
    ] == [(2, False), (0, True), (1.5, False)]


@pytest.mark.parametrize(("chosen", "expected"), [(0, 0), (None, 1)])
def test_the_rewrite_is_the_chosen_one_or_else_the_best(export, chosen, expected):
    written = tuple(replace(r, is_selected=n == chosen) for n, r in enumerate(REWRITES))
    folder = export(rewrites, [product(passages=(replace(LABELLED[0], rewrites=written),))])
    row = json.loads((folder / "data" / "test.jsonl").read_text())
    assert row["rewrite"] == REWRITES[expected].text
