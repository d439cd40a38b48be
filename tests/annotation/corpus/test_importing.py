import pytest

from annotation.corpus import storing
from annotation.corpus.importing import import_files
from annotation.models import Document, Entity, Import
from modeling.errors import InputError
from modeling.formats import limits
from modeling.formats.reviews import COPY
from modeling.formats.tripadvisor import JUNK
from tests.modeling.formats.samples import ROWS, delimited, hotel


def counts(record):
    return record.entities, record.documents, record.skipped


def numbered(count):
    return delimited([["entity", "text"], *([f"h{n % 1200}", f"Stay {n}."] for n in range(count))])


def test_reviews_are_stored_with_their_sentences(bring):
    bring({"a.csv": "entity,text\na,Loved it 😀. Quiet room.".encode()})
    document = Document.objects.get()
    assert [document.text[a:b] for a, b in document.sentence_spans] == [
        "Loved it 😀.",
        "Quiet room.",
    ]
    assert document.word_count == 5


def test_importing_twice_adds_nothing(bring):
    assert counts(bring({"a.csv": numbered(2500)})) == (1200, 2500, 0)
    assert counts(bring({"b.csv": numbered(2501)})) == (0, 1, 2500)
    assert Document.objects.count() == 2501


def test_the_copy_of_a_row_is_the_one_skipped(bring):
    record = bring({"a.csv": b"entity,text\na,Fine.\nb,Fine.\na,Fine.\n"})
    assert list(record.skipped_rows.values_list("place", "reason")) == [("a.csv, line 4", COPY)]


def test_queries_do_not_grow_with_each_row(bring, django_assert_max_num_queries):
    with django_assert_max_num_queries(25):
        bring({"a.csv": numbered(3000)})


def test_a_broken_file_leaves_nothing(bring):
    with pytest.raises(InputError, match=r"b\.csv, line 1502"):
        bring({"a.csv": delimited(ROWS), "b.csv": numbered(1500) + b'h,"open'})
    assert not Entity.objects.exists()
    assert not Import.objects.exists()


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "a.csv is empty"),
        (b"entity,text\n", "No file with a row"),
        (b"entity,text\na,\n", "line 2. It has no text"),
    ],
)
def test_an_import_of_nothing_says_why(bring, data, message):
    with pytest.raises(InputError, match=message):
        bring({"a.csv": data})


def test_rows_have_a_limit(bring, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 1000)
    assert bring({"a.csv": numbered(1000)}).documents == 1000
    with pytest.raises(InputError, match="takes 1,000 rows"):
        bring({"a.csv": numbered(1001)})


def test_a_later_file_fills_in_details_and_changes_none(bring):
    bring({"a.csv": b"entity,name,text\na,Inn,Fine."})
    bring({"b.csv": b"entity,name,city,text\na,Lodge,Bath,Loud."})
    assert list(Entity.objects.values_list("name", "region")) == [("Inn", "Bath")]


def test_an_entity_in_two_regions_is_pointed_out(bring):
    record = bring({"a.csv": b"entity,city,text\nInn,Bath,Fine.\nInn,York,Loud."})
    assert "more than one region: 1, such as Inn" in record.notes[0]


def test_regions_are_equal_exactly_when_their_codes_are(bring):
    fine = {"UR1": "Fine."}
    bring(
        {
            "1.json": hotel("1", fine, "g1", "Springf"),
            "2.json": hotel("2", fine, "g1", "Springfield.ht"),
        }
    )
    bring(
        {
            "3.json": hotel("3", fine, "g1", "Spr"),
            "4.json": hotel("4", fine, "g2", "Springfield.html"),
        }
    )
    regions = list(Entity.objects.order_by("key").values_list("region", flat=True))
    assert regions == ["Springfield"] * 3 + ["Springfield (g2)"]


def test_the_tripadvisor_files(project, shared):
    record = import_files(project, [shared / "tripadvisor"])
    assert counts(record) == (107, 10_057 - 188, 188)  # two hotels have only junk
    assert record.skipped_by_reason() == [(JUNK, 188)]
    assert not project.entities.filter(name="").exists()
    assert project.entities.get(key="94337").region == "Boston Massachusetts"


@pytest.mark.parametrize(
    ("name", "entities", "rows"),
    [
        ("datafiniti_hotels.csv", 37, 1427),
        ("booking_hotels.csv", 3, 1000),
        ("yelp_review.json", 822, 999),
    ],
)
def test_real_exports_need_no_options(project, shared, name, entities, rows):
    record = import_files(project, [shared / "exports" / name])
    assert (record.entities, record.documents + record.skipped) == (entities, rows)
    assert record.skipped < rows / 20
    assert not Document.objects.filter(text__endswith="No Negative").exists()


def test_an_edited_review_is_skipped_and_another_with_its_row_number_is_not(bring):
    first = bring({"a.csv": b"hotel,id,text\nA,1,Good pool\nA,1,Good pool (edited)\nA,2,Good pool"})
    assert list(first.skipped_rows.values_list("place", "reason")) == [
        ("a.csv, line 3", storing.EDITED)
    ]
    later = bring({"b.csv": b"hotel,id,text\nA,1,Loud street\nA,2,Very good pool\nB,2,Good pool"})
    assert (first.documents, later.documents, later.skipped) == (2, 2, 1)
    assert Document.objects.count() == 4


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (["Harbor Inn,Boston", "HARBOR INN,boston"], {"Harbor Inn (Boston)": 2}),
        (["Inn,\nInn,Boston"], {"Inn (Boston)": 2}),
        (["Inn,Boston", "Inn,"], {"Inn (Boston)": 2}),
        (["Inn,", "Inn,Boston", "Inn,York", "inn,Boston"], {"Inn": 3, "Inn (York)": 1}),
        (["Inn,Boston\nInn,York\nInn,"], {"Inn (Boston)": 1, "Inn (York)": 1, "Inn": 1}),
    ],
)
def test_a_named_entity_stays_one_across_letter_case_and_blank_cells(bring, files, expected):
    for number, rows in enumerate(files):
        lines = [f"{row},Stay {number} {at}" for at, row in enumerate(rows.split("\n"))]
        bring({f"{number}.csv": "\n".join(["hotel,city,text", *lines]).encode()})
    assert {entity.key: entity.documents.count() for entity in Entity.objects.all()} == expected
