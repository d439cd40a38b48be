import json

import pytest

from annotation.corpus.importing import import_files
from annotation.models import Document, Entity, Item
from annotation.signals import dataset_imported
from modeling.errors import InputError
from tests.modeling.formats.samples import hotel, pair, without


def as_record(item):
    record = {"common_summary": item.references["common"]}
    for letter, side in zip("ab", item.sides.all(), strict=True):
        documents = [Document.objects.get(pk=pk) for pk in side.document_ids]
        record |= {
            f"entity_{letter}": side.entity.key,
            f"entity_{letter}_summary": item.references[letter],
            f"entity_{letter}_uid": [document.key for document in documents],
            f"entity_{letter}_reviews": [document.text for document in documents],
        }
    return record


@pytest.fixture
def announced():
    projects = []

    def listen(project, **_):
        projects.append(project)

    dataset_imported.connect(listen)
    yield projects
    dataset_imported.disconnect(listen)


def test_a_pair_becomes_a_finished_item_once(bring, project, announced):
    files = {"dev.json": [pair(entity_a_name="Inn")]}
    first, second = bring(files), bring(files)
    item = Item.objects.get()
    assert as_record(item) == pair()
    assert (item.key, item.title, item.state, item.is_imported) == ("A|B", "Inn vs B", "done", True)
    assert set(Entity.objects.values_list("split", flat=True)) == {"dev"}
    assert (first.items, first.documents, first.skipped) == (1, 4, 0)
    assert (second.items, second.documents, second.skipped) == (0, 0, 1)
    assert announced == [project]


def test_reviews_without_ids_keep_their_order_and_their_repeats(bring):
    texts = ["Same.", "Other.", "Same."]
    bring({"train.json": [without(pair(entity_a_reviews=texts), "_uid")]})
    assert as_record(Item.objects.get())["entity_a_reviews"] == texts


@pytest.mark.parametrize(
    ("record", "message"),
    [
        (pair(common_summary=["Other."]), "A.B is already in this project, with other summaries"),
        (pair(entity_a_reviews=["New.", "Newer."]), "with other reviews"),
        (pair("B", "A"), "the other way round"),
        (pair("C", "A", split="test"), "in test, but the entity A is already in dev"),
    ],
)
def test_a_clash_is_named_and_changes_nothing(bring, record, message):
    bring({"dev.json": [pair()]})
    with pytest.raises(InputError, match=message):
        bring({"dev.json": [pair("X", "Y"), record]})
    assert (Item.objects.count(), Entity.objects.count(), Document.objects.count()) == (1, 2, 4)


def test_a_pair_being_annotated_is_not_replaced(bring, project):
    project.items.create(key="A|B", title="A vs B", state=Item.State.ACTIVE)
    with pytest.raises(InputError, match="In progress"):
        bring({"dev.json": [pair()]})


def test_missing_reviews_are_named(bring):
    files = {
        "anno.json": {"dev": [without(pair(), "_reviews")]},
        "A.json": hotel("A", {"A1": "Hi."}),
    }
    with pytest.raises(InputError, match=r"text of 3\..*Hotel A lacks A2\. The other hotels are B"):
        bring(files)
    assert not Entity.objects.exists()


def test_junk_is_imported_only_where_a_dataset_names_it(bring):
    junk = "Top showReview(3, 'full');"
    record = bring(
        {
            "anno.json": {"dev": [without(pair(), "_reviews")]},
            "A.json": hotel("A", {"A1": junk, "A2": "Fine.", "A3": junk}),
            "B.json": hotel("B", {"B1": junk, "B2": junk}),
        }
    )
    assert as_record(Item.objects.get())["entity_a_reviews"] == ["Fine.", junk]
    assert (record.documents, record.skipped) == (4, 1)
    assert record.skipped_rows.get().place == "A.json, review 3"


@pytest.mark.parametrize("hotels_first", [True, False])
def test_the_published_release_joins_to_hotel_files(bring, shared, hotels_first):
    dev = json.loads((shared / "cocotrip/dev.json").read_bytes())
    anno = json.loads((shared / "cocotrip/release/anno.json").read_bytes())["dev"]
    texts = {
        record[side]: dict(zip(record[f"{side}_uid"], record[f"{side}_reviews"], strict=True))
        for record in dev
        for side in ("entity_a", "entity_b")
    }
    hotels = {f"{key}.json": hotel(key, reviews) for key, reviews in texts.items()}
    if hotels_first:
        bring(hotels)
    assert bring({"anno.json": {"dev": anno}} | ({} if hotels_first else hotels)).items == 10
    for item, published in zip(Item.objects.order_by("pk"), anno, strict=True):
        stored = as_record(item)
        assert without(stored, "_reviews") == published
        own = texts[published["entity_a"]]
        assert stored["entity_a_reviews"] == [own[uid] for uid in published["entity_a_uid"]]


def test_cocotrip_is_stored_exactly(project, shared):
    path = shared / "cocotrip/test.json"
    import_files(project, [path])
    assert list(map(as_record, Item.objects.order_by("pk"))) == json.loads(path.read_bytes())
