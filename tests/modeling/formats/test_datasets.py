import json
from collections import Counter

import pytest

from modeling.errors import InputError
from modeling.examples import Passage
from modeling.formats.datasets import read_examples
from tests.modeling.formats.samples import as_json, hotel, json_lines, pair, parquet, without


@pytest.fixture
def read(tmp_path):
    def write_and_read(files):
        for name, data in files.items():
            (tmp_path / name).write_bytes(data if isinstance(data, bytes) else as_json(data))
        return read_examples([tmp_path])

    return write_and_read


def test_texts_ids_and_order_are_kept_exactly(read):
    [example] = read({"x.json": [pair(entity_a_name="Inn", common_summary=[])]})
    assert (example.id, example.sources[0].name) == ("A|B", "Inn")
    assert example.sources[1].passages == (
        Passage("B2", " So quiet at B.\r\nReally. "),
        Passage("B1", "Clean at B."),
    )
    assert (example.references["a"], example.references["common"]) == (
        ("A is quiet.", "A is calm. "),
        (),
    )


@pytest.mark.parametrize(
    ("name", "data", "split"),
    [
        ("Test.json", [pair()], "test"),
        ("validation.jsonl", json_lines([pair()]), "dev"),
        ("train-00000-of-00001.parquet", parquet([pair()]), "train"),
        ("test.json", {"train": [], "dev": [pair()]}, "dev"),
        ("test.json", [pair(split="Train")], "train"),
        ("latest.json", [pair()], ""),
    ],
    ids=range(6),
)
def test_the_split_comes_from_a_key_the_wrapping_or_the_name(read, name, data, split):
    assert [example.split for example in read({name: data})] == [split]


def test_files_beside_a_dataset_neither_double_nor_break_it(read):
    examples = read(
        {
            "anno.json": {"train": [], "dev": [without(pair(), "_reviews")]},
            "croissant.json": {"@context": {}, "name": "x"},
            "dev.json": [pair()],
            "few_cont.jsonl": json_lines([{"src": ["a"], "tgt": "b"}] * 2),
            "few_comm_pair.jsonl": b"",
            "train.json": [],
        }
    )
    assert [example.sources[0].passages[1].text for example in examples] == ["Clean at A."]


def test_review_ids_are_joined_to_hotel_files(read):
    files = {"anno.json": {"dev": [without(pair(), "_reviews")]}}
    files["A.json"] = hotel("A", {"A1": "One.", "A2": "Two."})
    with pytest.raises(InputError, match="Hotel B lacks B2, B1"):
        read(files)
    [example] = read({"B.json": hotel("B", {"B1": "Three.", "B2": "showReview(4);"})})
    assert [p.text for s in example.sources for p in s.passages] == [
        "Two.",
        "One.",
        "showReview(4);",
        "Three.",
    ]


@pytest.mark.parametrize(
    ("record", "message"),
    [
        (without(pair("C", "D"), "common_summary"), "record 2: common_summary is missing"),
        (pair("C", "D", entity_a_uid=["C1"]), "2 reviews and 1 review ids"),
        (pair("C", "D", entity_b_reviews=[{}]), "entity_b_reviews must be a list of texts"),
        (pair("C", "D", split="holdout"), "'holdout' is not train, dev or test"),
        (pair("C", "C"), "are both C"),
        (pair(common_summary=["Other."]), "also at .*record 1, with other summaries"),
        (pair(split="test"), "with another split"),
    ],
)
def test_a_faulty_pair_is_named(read, record, message):
    with pytest.raises(InputError, match=message):
        read({"dev.json": [pair(), record]})


def test_reviews_alone_are_no_dataset(read):
    with pytest.raises(InputError, match="no finished dataset"):
        read({"a.csv": b"entity,text\na,Fine."})


def test_cocotrip_reads_whole(shared):
    examples = read_examples([shared / "cocotrip"])
    assert Counter(example.split for example in examples) == {"train": 20, "dev": 10, "test": 18}
    published = json.loads((shared / "cocotrip/dev.json").read_bytes())[0]
    assert [p.text for p in examples[0].sources[1].passages] == published["entity_b_reviews"]


@pytest.mark.parametrize(
    ("name", "split"),
    [
        ("testset.json", "test"),
        ("Train/data.json", "train"),
        ("test/dev.json", "dev"),
        ("latest/contest.json", ""),
    ],
)
def test_a_split_comes_from_the_name_of_the_file_or_its_folder(tmp_path, name, split):
    path = tmp_path / name
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(as_json([pair()]))
    (path.parent / "lexrank.json").write_bytes(as_json([{"pred": "Clean.", "ref": ["Clean."]}]))
    for given in (path, tmp_path):
        assert [example.split for example in read_examples([given])] == [split]


def test_an_entity_in_two_splits_is_refused(tmp_path):
    (tmp_path / "a.json").write_bytes(as_json({"train": [pair()], "test": [pair("A", "C")]}))
    with pytest.raises(InputError, match="in test, but the entity A is already in train"):
        read_examples([tmp_path])
    assert len(read_examples([tmp_path], allow_leaks=True)) == 2
