"""CoQASum's files and its release, read with no project."""

import json
from collections import Counter

import pytest

from modeling.errors import InputError
from modeling.examples import Origin, Rewrite
from modeling.formats.datasets import read_examples
from tests.modeling.formats.samples import (
    ANNOTATION,
    amazon_product,
    as_json,
    json_lines,
    literals,
    md5,
    parquet,
    product,
)

REWRITES = (Rewrite("It is loud.", 1.5, False, "w1"), Rewrite("The kettle is loud.", 0, True, "w2"))
OTHER_FORM = {
    "rewrite": [
        {"edit": r.text, "is_selected": str(r.is_selected), "error score": r.score, "wid": r.author}
        for r in REWRITES
    ]
}
AMAZON = literals(
    [
        amazon_product("K1", {"Loud?": ["Very", "Yes", "Yes"], "Red?": ["No"]}),
        amazon_product("K2", {"Big?": ["No"]}),
    ]
)
RELEASE = {
    "prod_summary.json": {md5("K1Pet_Supplies"): ["Loud."], md5("K9Baby"): ["Absent."]},
    "split_dicts.json": {"train": [md5("K9Baby")], "val": [md5("K1Pet_Supplies")], "test": []},
}
ANNOTATE = {
    md5("K1Pet_Supplies", "Loud?", "Very"): "",
    md5("K1Pet_Supplies", "Loud?", "Yes"): {"qa_index": 0, "annotation": OTHER_FORM},
}


@pytest.fixture
def read(tmp_path):
    def write_and_read(files):
        for name, data in files.items():
            (tmp_path / name).write_bytes(data if isinstance(data, bytes) else as_json(data))
        return read_examples([tmp_path])

    return write_and_read


@pytest.mark.parametrize("annotation", [ANNOTATION, OTHER_FORM], ids=["documented", "other"])
def test_a_product_is_read_exactly_in_both_annotation_forms(read, annotation):
    record = product(annotation=annotation)
    [example] = read({"qa_summary_filtered_val.json": [record]})
    [source] = example.sources
    assert (source.id, source.region, example.split) == ("K1", "Baby", "dev")
    assert example.references == {"summary": ("Loud. ",)}
    assert [
        (p.question_id, p.id, p.question_type, p.question, p.text) for p in source.passages
    ] == [tuple(pair.values())[:5] for pair in record["qa_pair"]]
    assert [p.origin for p in source.passages] == ["", "seed", "", ""]
    assert source.passages[1].rewrites == REWRITES
    assert example.raw_summary == "The kettle is loud."


def test_parquet_with_its_nulls_gives_the_same_product(read):
    record = product()
    record["qa_pair"].reverse()
    assert read({"a.json": [record]}) == read({"a.json": b"[]", "a.parquet": parquet([record])})


def test_an_origin_outranks_the_key_annotation_and_rewriting_pairs_are_left_out(read):
    record = product()
    record["qa_pair"] = [
        {"annotation": []} | pair | {"origin": origin}
        for pair, origin in zip(record["qa_pair"], ["", "seed", "same_question"], strict=False)
    ]
    rewriting = {"asin": "K1", "question": "Loud?", "answer": "Yes", "rewrite": "It is loud."}
    [example] = read({"test.jsonl": json_lines([record]), "rewrites.jsonl": as_json(rewriting)})
    assert [p.origin for p in example.sources[0].passages] == ["", "seed", "same_question"]


@pytest.mark.parametrize(
    ("record", "message"),
    [
        (product(asin=" "), "record 1: asin is missing"),
        (product(qa_pair=[]), "qa_pair must be a list of one or more"),
        (product(qa_pair=[{"question": "Red?"}]), "pair 1: answer is missing"),
        (product(qa_pair=[{"question": "Red?", "answer": "", "origin": "x"}]), "origin must be"),
        (product(summary=None), "summary must be a list of texts"),
        (product(annotation="It is."), "pair 2: annotation must be a list"),
        (product(annotation={"edit": "It is."}), "annotation: rewrite is missing"),
        (product(annotation=[{"edit": "", "is_selected": "so"}]), "rewrite 1: is_selected must"),
        (product(annotation=[{"edit": "", "error score": None}]), "error score must be a number"),
        (product(annotation=[{"edit": "", "error_score": "inf"}]), "error_score must be a number"),
    ],
)
def test_a_broken_product_is_named(read, record, message):
    with pytest.raises(InputError, match=message):
        read({"a.json": [record]})


def test_a_product_that_is_there_twice_must_agree(read):
    assert len(read({"a.json": [product(), product()]})) == 1
    with pytest.raises(InputError, match=r"record 2: K1 is also at .* other QA pairs or rewrites"):
        read({"a.json": [product(), product(annotation=[])]})


@pytest.mark.parametrize("name", ["QA_Pet_Supplies.json", "qa_pet_supplies.json"])
def test_without_annotations_a_released_product_takes_all_its_pairs(read, name):
    [example] = read(RELEASE | {name: AMAZON})
    assert (example.id, example.split, example.references) == ("K1", "dev", {"summary": ("Loud.",)})
    assert [p.text for p in example.sources[0].passages] == ["Very", "Yes", "Yes", "No"]


def test_annotations_choose_the_pairs_and_mark_each_seed_once(read):
    [example] = read(RELEASE | {"QA_Pet_Supplies.json": AMAZON, "qa_annotate.json": ANNOTATE})
    assert [(p.text, p.origin, p.rewrites) for p in example.sources[0].passages] == [
        ("Very", Origin.UNKNOWN, ()),
        ("Yes", Origin.SEED, REWRITES),
        ("Yes", Origin.UNKNOWN, ()),
    ]
    assert example.raw_summary == "The kettle is loud."


def test_the_release_alone_says_what_it_needs(read):
    with pytest.raises(InputError, match=r"none of its 2 products was found. Give Amazon's QA_"):
        read(RELEASE)


def test_the_public_files_are_read_exactly(shared):
    paths = [shared / f"coqasum/qa_summary_filtered_{split}.json" for split in ("train", "val")]
    examples = read_examples(paths)
    records = [record for path in paths for record in json.loads(path.read_bytes())]
    assert Counter(example.split for example in examples) == {"train": 217, "dev": 28}
    for example, record in zip(examples, records, strict=True):
        pairs = [(p.question_id, p.id, p.question, p.text) for p in example.sources[0].passages]
        assert pairs == [tuple(pair.values()) for pair in record["qa_pair"]]
        assert example.raw_summary == record["raw_summary"]
        assert list(example.references["summary"]) == record["summary"]
