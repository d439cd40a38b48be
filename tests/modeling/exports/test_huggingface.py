import json

import datasets
import mlcroissant
import pytest
from huggingface_hub import DatasetCard

from modeling.exports import huggingface, targets

AWKWARD = '<b>Inn</b>: "x" # [a](b)\n---\nlicense: mit 🙂'


@pytest.fixture
def export(release, tmp_path):
    def write(**changes):
        targets.save(huggingface.files(release(**changes)), tmp_path / "out")
        return tmp_path / "out"

    return write


def test_datasets_opens_it_with_an_empty_split_and_empty_lists(export, tmp_path, monkeypatch):
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    loaded = datasets.load_dataset(str(export(name=AWKWARD)), cache_dir=tmp_path / "cache")
    assert list(loaded) == ["train", "test"]
    [train], [test] = loaded["train"], loaded["test"]
    assert (train["id"], train["entity_a"], train["common_summary"]) == ("007|8", "007", [])
    assert train["entity_a_reviews"] == ["Café 🙂\u2028Good."]
    assert test["common_summary"] == ["Fine."]


def test_mlcroissant_validates_it_and_reads_its_records(export):
    dataset = mlcroissant.Dataset(export(name=AWKWARD, licence="mit") / "croissant.json")
    assert not dataset.metadata.issues.errors
    [train], [test] = dataset.records("train"), dataset.records("test")
    assert (train["train/id"], train["train/common_summary"]) == (b"007|8", [])
    assert test["test/entity_b_reviews"] == [b"Cold.", b"Far."]


@pytest.mark.parametrize("licence", ["", "cc-by-4.0"])
def test_only_a_given_licence_is_claimed(export, licence):
    folder = export(name=AWKWARD, licence=licence)
    assert DatasetCard.load(folder / "README.md").data.license == (licence or None)
    assert ("license" in json.loads((folder / "croissant.json").read_text())) == bool(licence)


def test_a_users_text_stays_text_in_the_card(export):
    text = DatasetCard.load(export(name=AWKWARD, credit=AWKWARD) / "README.md").text
    assert text.count(r'\<b\>Inn\</b\>: "x" \# \[a\](b) --- license: mit 🙂') == 2


@pytest.mark.parametrize(
    ("changes", "said", "unsaid"),
    [
        ({}, "2 pairs were written in Sumbench", "finished dataset"),
        ({"imported": 2}, "2 pairs were imported from a finished", "written in Sumbench"),
        ({"imported": 1}, "1 pair were written in Sumbench", "model-written"),
        ({"is_model_written": True}, "model-written", "members"),
    ],
)
def test_the_card_says_where_the_text_came_from(export, changes, said, unsaid):
    text = (export(**changes) / "README.md").read_text()
    assert said in text
    assert unsaid not in text
