"""Imports into a project with the workflow qa."""

import json
from functools import partial

import pytest

from annotation.corpus import removal
from annotation.corpus.importing import import_files
from annotation.models import Document, Entity, Item, Side
from modeling.errors import InputError
from modeling.formats import amazon, reviews
from tests.modeling.formats.samples import ANNOTATION, QA_ROWS, delimited, md5, product
from tests.modeling.formats.test_coqasum import AMAZON, ANNOTATE, RELEASE


@pytest.fixture
def bring(bring, shop):
    return partial(bring, into=shop)


def pairs_of(item):
    ids = item.sides.get().document_ids
    documents = Document.objects.in_bulk(ids)
    return [(documents[pk].question, documents[pk].text) for pk in ids]


def test_pairs_keep_their_order_and_arrive_once(bring):
    first, again = (bring({"a.csv": delimited(QA_ROWS)}) for _ in range(2))
    assert (first.entities, first.documents, first.skipped) == (2, 4, 0)
    assert again.skipped_by_reason() == [(reviews.COPY, 4)]
    fields = ("entity__key", "entity__name", "entity__region", "question", "text")
    assert list(map(list, Document.objects.order_by("pk").values_list(*fields))) == QA_ROWS[1:]


def test_one_id_and_answer_under_two_questions_are_two_pairs(bring):
    assert bring({"a.csv": b"asin,id,question,answer\nB,1,Red?,Yes\nB,1,Big?,Yes"}).documents == 2


def test_a_finished_product_keeps_its_repeats_and_rewrites(bring):
    record = product(raw_summary="As written.")
    assert bring({"qa_summary_filtered_test.json": [record]}).items == 1
    item = Item.objects.get()
    assert (item.key, item.state, item.references) == ("K1", "done", {"summary": ["Loud. "]})
    assert Entity.objects.get().split == "test"
    assert pairs_of(item) == [(pair["question"], pair["answer"]) for pair in record["qa_pair"]]
    assert item.extras["raw_summary"] == "As written."
    assert [passage["origin"] for passage in item.extras["passages"]] == ["", "seed", "", ""]
    chosen = {"text": "The kettle is loud.", "score": 0, "is_selected": True, "author": "w2"}
    assert item.extras["passages"][1]["rewrites"][1] == chosen

    again = bring({"qa_summary_filtered_test.json": [record]})
    assert again.skipped_by_reason() == [("The same product has already been imported", 1)]


@pytest.mark.parametrize(
    ("name", "record", "message"),
    [
        ("test.json", product(summary=["Quiet."]), "the product K1 is .* with other summaries"),
        ("test.json", product(qa_pair=product()["qa_pair"][:2]), "with other QA pairs"),
        (
            "test.json",
            product(annotation=[*ANNOTATION, {"edit": "New."}]),
            "without these rewrites",
        ),
        ("train.json", product(), "in train, but the product K1 is already in test"),
    ],
)
def test_a_clash_is_named_and_changes_nothing(bring, name, record, message):
    bring({"test.json": [product()]})
    with pytest.raises(InputError, match=message):
        bring({name: [product("K2"), record]})
    assert Entity.objects.get().key == "K1"


def test_the_release_joins_pairs_that_were_imported_earlier(bring):
    bring({"QA_Pet_Supplies.json": AMAZON})
    record = bring(RELEASE | {"qa_annotate.json": ANNOTATE})
    item = Item.objects.get()
    assert (record.items, record.documents, item.sides.get().entity.split) == (1, 0, "dev")
    assert pairs_of(item) == [("Loud?", "Very"), ("Loud?", "Yes"), ("Loud?", "Yes")]
    assert [len(passage["rewrites"]) for passage in item.extras["passages"]] == [0, 2, 0]
    [note] = record.notes
    assert "Found 1 of the release's 2 products. Not found: 1." in note


def test_the_release_can_be_imported_again_for_more_products(bring):
    first = bring(RELEASE | {"QA_Pet_Supplies.json": AMAZON})
    assert "takes all its QA pairs" in first.notes[1]
    more = bring(RELEASE | {"qa_Baby.json": [{"asin": "K9", "question": "Big?", "answer": "No"}]})
    assert (more.items, more.skipped) == (1, 1)
    with pytest.raises(InputError, match="K1 is already in this project, without these rewrites"):
        bring(RELEASE | {"qa_annotate.json": ANNOTATE})


def test_a_release_that_lacks_a_part_stores_nothing(bring):
    with pytest.raises(InputError, match=r"Add its prod_summary.json"):
        bring({"QA_Pet_Supplies.json": AMAZON, "qa_annotate.json": ANNOTATE})
    with pytest.raises(InputError, match="none of its 2 products was found"):
        bring(RELEASE | {"QA_Beauty.json": AMAZON})
    assert not Entity.objects.exists()


def test_a_product_in_the_work_holds_on_to_all_its_pairs(bring, shop):
    first = bring({"a.csv": b"asin,question,answer\nA,Red?,Yes"})
    spare = bring({"b.csv": b"asin,question,answer\nA,Big?,No"})
    other = bring({"c.csv": b"asin,question,answer\nB,Big?,No"})
    seed = Document.objects.get(pk=first.last_document)
    item = shop.items.create(key="A", title="A")
    Side.objects.create(item=item, position=0, entity=seed.entity, document_ids=[seed.pk])
    with pytest.raises(InputError, match="QA pairs cannot be deleted: the product A uses them"):
        removal.undo(spare)
    assert removal.undo(other) == 1
    item.delete()
    assert removal.undo(spare) == 1


def test_the_public_file_is_accounted_for_and_yields_twelve_products(shop, shared):
    record = import_files(shop, [shared / "amazon_qa", shared / "coqasum/release"])
    assert (record.entities, record.documents + record.skipped) == (1183, 28893)
    assert dict(record.skipped_by_reason()) == {
        amazon.SCRAPED_TWICE: 164,
        reviews.NO_ANSWER_WORDS: 6,
    }
    summaries, splits = (
        json.loads((shared / "coqasum/release" / name).read_bytes())
        for name in ("prod_summary.json", "split_dicts.json")
    )
    splits = {name[:3].replace("val", "dev"): keys for name, keys in splits.items()}
    assert record.items == shop.items.count() == 12
    for item in shop.items.all():
        key, entity = md5(item.key, "Video_Games"), item.sides.get().entity
        assert item.references == {"summary": summaries[key]}
        assert key in splits[entity.split[:3]]
        assert len(pairs_of(item)) == entity.documents.count()
