import pytest

from modeling.errors import InputError
from modeling.formats import reviews
from modeling.formats.records import Skipped
from tests.modeling.formats.samples import ROWS, as_json, delimited, hotel, records, review_rows


def read(*rows, **chosen):
    return review_rows("a.csv", delimited(rows), **chosen)


def test_namesakes_in_two_cities_are_two_entities():
    rows = read(
        ["name", "city", "reviews.id", "reviews.text"],
        ["Comfort Suites", "Houston", "", "Fine."],
        ["Comfort Suites", "Southfield", "", "Loud."],
        ["comfort  suites ", "HOUSTON", "", "Clean."],
    )
    houston, southfield = "Comfort Suites (Houston)", "Comfort Suites (Southfield)"
    assert [row[0] for row in rows] == [houston, southfield, houston]
    assert [row[2] for row in rows] == ["Houston", "Southfield", "Houston"]


def test_ids_that_differ_by_case_are_two_entities():
    rows = read(["business_id", "text"], ["aB", "Fine."], ["Ab", "Fine."])
    assert [row[0] for row in rows] == ["aB", "Ab"]


def test_an_empty_id_column_is_no_id():
    assert read(["hotel_id", "hotel", "text"], ["", "Inn", "Fine."])[0][0] == "Inn"


def test_a_bare_id_is_the_review_s_unless_it_goes_with_the_name():
    header = ["id", "name", "text"]
    own = read(header, ["1", "Inn", "Fine."], ["2", "Inn", "Loud."])
    shared = read(header, ["1", "Inn", "Fine."], ["1", "Inn", "Loud."])
    assert [(row[0], row[3]) for row in own] == [("Inn", "1"), ("Inn", "2")]
    assert [(row[0], row[3]) for row in shared] == [("1", ""), ("1", "")]


def test_a_reviewer_s_name_is_not_taken_for_the_hotel_s():
    rows = read(["hotel_id", "name", "text"], ["1", "Ann", "Fine."], ["1", "Bo", "Loud."])
    assert [row[1] for row in rows] == ["", ""]


def test_two_halves_are_joined_without_their_placeholders():
    rows = read(
        ["Hotel_Name", "Negative_Review", "Positive_Review"],
        ["Inn", " Loud ", " Clean"],
        ["Inn", "No Negative", "Clean"],
        ["Inn", "No Negative", "No Positive"],
    )
    assert [row[-1] for row in rows] == ["Clean\n\nLoud", "Clean"]


def test_each_skipped_row_has_a_place_and_a_reason():
    header = ["entity", "text"]
    rows = [
        ["a", "NaN"],
        ["a", ". ."],
        ["", "Fine."],
        header,
        ["a", "x" * 100_001],
        ["a" * 501, "x"],
    ]
    reasons = ["NO_TEXT", "NO_WORDS", "NO_ENTITY", "REPEATED_HEADER", "LONG_TEXT", "LONG_LABEL"]
    assert records("a.csv", delimited([header, *rows])) == [
        Skipped(f"a.csv, line {line}", getattr(reviews, name))
        for line, name in enumerate(reasons, 2)
    ]


def test_text_is_made_fit_for_a_database():
    data = as_json([{"entity": "a\0", "text": "Half \ud83d, whole 😀\0"}])
    assert review_rows("a.json", data) == [["a", "", "", "", "Half \ufffd, whole 😀"]]


@pytest.mark.parametrize("text", [["City", "text"], ["city,text"], ["city+text"]])
def test_chosen_columns_replace_the_guess(text):
    rows = read(*ROWS, text=text, id=[""], entity=["review id"])
    assert rows[2] == ["r3", "Bay Inn", "Zürich", "", "Zürich\n\nClean room."]


def test_columns_that_cannot_be_told_or_found_are_listed():
    with pytest.raises(InputError, match=r"holds the entity.*are: wo, text.*--map entity=COLUMN"):
        read(["wo", "text"], ["a", "Fine."])
    with pytest.raises(InputError, match=r"no column 'body'.*hotel_id, hotel_name"):
        read(*ROWS, text=["body"])


def test_an_entity_s_address_beats_a_bare_name_unless_each_review_has_its_own():
    header = ["name", "restaurant_url", "review"]
    writers = read(
        header, ["Ann", "/r/1", "Fine."], ["Bo", "/r/1", "Loud."], ["Ann", "/r/2", "Ok."]
    )
    assert [row[:2] for row in writers] == [["/r/1", ""], ["/r/1", ""], ["/r/2", ""]]
    places = read(header, ["Inn", "/r/1?review=1", "Fine."], ["Inn", "/r/1?review=2", "Loud."])
    assert [row[0] for row in places] == ["Inn", "Inn"]


def test_chosen_columns_with_no_table_are_refused():
    with pytest.raises(InputError, match="no table is among these files"):
        records("5.json", as_json(hotel("5", {"u": "Hi."})), text=["Title"])
