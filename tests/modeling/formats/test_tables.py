import gzip
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling.errors import InputError
from modeling.formats import limits
from modeling.formats.records import Note
from modeling.formats.tables import open_table, read_columns
from tests.modeling.formats import samples
from tests.modeling.formats.samples import ROWS, as_json, delimited, records, review_rows

OBJECTS = samples.as_objects(ROWS)
TITLED = [["Guest reviews"], ["Exported", "today"], [], ROWS[0], ROWS[1], [""] * 5, *ROWS[2:]]
SAME_TABLE = {
    "plain.csv": delimited(ROWS),
    "semicolons.csv": b"sep=;\r\n" + delimited(ROWS, ";", end="\r\n"),
    "tabs.tsv": delimited(ROWS, "\t"),
    "unicode.txt": delimited(ROWS, "\t", "utf-16"),
    "windows.CSV": delimited(ROWS, encoding="cp1252"),
    "marked.csv": delimited(ROWS, encoding="utf-8-sig"),
    "titled.csv": delimited(TITLED),
    "shouted.csv": delimited([[f" {name.upper()} " for name in ROWS[0]], *ROWS[1:]]),
    "decomposed.csv": delimited(ROWS).replace("é".encode(), "e\u0301".encode()),
    "packed.csv.gz": gzip.compress(delimited(ROWS)),
    "array.json": json.dumps(OBJECTS, indent=1).encode(),
    "wrapped.json": as_json({"count": 3, "data": OBJECTS}),
    "lines.json": samples.json_lines(OBJECTS),
    "lines.jsonl.gz": gzip.compress(samples.json_lines(OBJECTS)),
    "book.xlsx": samples.workbook(About=[["Made by us"]], Reviews=TITLED),
    "months.xlsx": samples.workbook(May=ROWS[:3], June=[ROWS[0][::-1], ROWS[3][::-1]]),
    "merged.xlsx": samples.workbook(merge="B3:B4", Reviews=[[], *([None, *row] for row in ROWS)]),
    "columns.parquet": samples.parquet(OBJECTS),
}


@pytest.mark.parametrize("name", SAME_TABLE)
def test_a_table_reads_the_same_however_it_was_saved(name):
    assert review_rows(name, SAME_TABLE[name]) == ROWS[1:]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_can_come_late_in_a_file(encoding):
    rows = [ROWS[0], *[["1", "Inn", "Bath", "r", "Plain words. " * 20]] * 2000, ROWS[1]]
    assert review_rows("late.csv", delimited(rows, encoding=encoding))[-1] == ROWS[1]


def test_ids_keep_their_digits():
    long = b'{"hotel_id": 123456789012345678901234567890, "review_id": 7.0, "text": "Fine."}'
    sheet = samples.workbook(Reviews=[["hotel_id", "review_id", "text"], [12, 7, "Fine."]])
    assert review_rows("a.json", long) == [["123456789012345678901234567890", "", "", "7", "Fine."]]
    assert review_rows("a.xlsx", sheet) == [["12", "", "", "7", "Fine."]]


def test_reviews_nested_under_their_hotel_become_rows():
    inner = [{"id": "r1", "text": "Fine."}, {"id": "r2", "text": "Loud."}]
    hotels = [{"id": "h", "hotel": {"name": "Inn"}, "reviews": inner}]
    assert review_rows("a.json", as_json(hotels)) == [
        ["h", "Inn", "", "r1", "Fine."],
        ["h", "Inn", "", "r2", "Loud."],
    ]


def test_a_quote_is_text_in_an_unquoted_tsv():
    data = b'entity\ttext\na\t"Great" stay\nb\t"Never again\nc\tFine\n'
    texts = [row[-1] for row in review_rows("a.tsv", data)]
    assert texts == ['"Great" stay', '"Never again', "Fine"]


def test_a_sheet_that_is_left_out_is_named():
    notes = [r.text for r in records("b.xlsx", SAME_TABLE["book.xlsx"]) if isinstance(r, Note)]
    assert "b.xlsx, sheet About was left out" in notes[0]
    assert "b.xlsx, sheet Reviews, row 4 is the header" in notes[1]


BROKEN = {
    "quote.csv": (b'entity,text\na,Fine\nb,"Never\nc,Good\n', "quote.csv, line 3: a quoted cell"),
    "comma.csv": (b"entity,text\na,Fine\nb,Good, but loud\n", "line 3: this row has 3 cells"),
    "cut.jsonl": (b'{"text": "a"}\n\n{"text": "b', "cut.jsonl, line 3, column 10"),
    "first.jsonl": (b'{"text": "a\n{"text": "b"}', "first.jsonl, line 1, column 10"),
    "numbers.json": (b"[1, 2]", "numbers.json, record 1: expected an object"),
    "deep.json": (b"[" * 100_000, "nested more than"),
    "nested.json": (b'{"a":' * 100 + b"1" + b"}" * 100, "nested more than"),
    "wide.csv": (b"a," * 3000 + b"\n", "more than 2,000 columns"),
    "cut.parquet": (samples.parquet(OBJECTS)[:-20], "cut.parquet cannot be read as Parquet"),
    "old.xls": (b"\xd0\xcf\x11\xe0 and no more", "old.xls cannot be opened as a workbook"),
    "paper.csv": (b"%PDF-1.7", "paper.csv is not CSV"),
}


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_file_names_its_place_and_cause(name):
    data, message = BROKEN[name]
    with pytest.raises(InputError, match=message):
        records(name, data)


def test_sizes_past_the_limits_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_LINE_CHARACTERS", 100)
    monkeypatch.setattr(limits, "MAX_WHOLE_BYTES", 100)
    with pytest.raises(InputError, match="line 2: a line can have 100 characters"):
        records("a.csv", b"entity,text\na," + b"x" * 200)
    with pytest.raises(InputError, match="Use JSON Lines"):
        records("a.json", as_json(OBJECTS))
    with pytest.raises(InputError, match="Save it as CSV"):
        records("a.xlsx", SAME_TABLE["book.xlsx"])


def test_read_columns_finds_names_whatever_their_case():
    stream = io.BytesIO(b"Hotel A;Hotel-B;note\n x ;y;z\n")
    wanted = {"a": ["entity_a", "hotel_a"], "b": ["hotel_b"]}
    assert list(read_columns("p.csv", stream, wanted)) == [("p.csv, line 2", {"a": "x", "b": "y"})]


def test_read_columns_names_the_columns_that_it_found():
    with pytest.raises(InputError, match=r"no column for the label.*are: one, two"):
        list(read_columns("p.csv", io.BytesIO(b"one,two\n1,2\n"), {"label": ["label"]}))


def test_one_table_is_not_taken_from_several():
    archive = io.BytesIO(samples.zipped({"a.csv": b"x\n1", "b.csv": b"x\n2"}))
    with pytest.raises(InputError, match="holds both"):
        list(read_columns("p.zip", archive, {"x": ["x"]}))


cells = st.text(st.sampled_from("ab\"',;|\t\né😀"), min_size=1).map(lambda text: f"x{text}")


@given(st.lists(st.lists(cells, min_size=2, max_size=2), max_size=6), st.sampled_from(",;\t|"))
def test_any_cells_survive_any_separator(rows, separator):
    data = delimited([["sentence", "other"], *rows], separator, "utf-8-sig")
    with open_table("a.csv", io.BytesIO(data), ["sentence"]) as table:
        assert (table.columns, [cells for _, cells in table.rows]) == (["sentence", "other"], rows)


@given(st.sampled_from(sorted(SAME_TABLE)), st.floats(0, 1), st.binary(max_size=4), st.booleans())
def test_a_damaged_file_is_read_or_refused_by_name(name, where, noise, is_cut):
    data = SAME_TABLE[name]
    at = int(where * len(data))
    try:
        records(name, data[:at] + noise + (b"" if is_cut else data[at + len(noise) :]))
    except InputError as error:
        assert name in str(error)


def test_two_stray_quotes_do_not_swallow_the_rows_of_a_tsv():
    with pytest.raises(InputError, match="line 2: a quote opens here and runs over 3 lines"):
        review_rows("a.tsv", b'hotel\ttext\nA\t"Best ever\nB\tDirty\nC\tTV was 32"\nD\tFine\n')


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_short_last_row_needs_its_line_end(encoding):
    text = "hotel_id,text,city\n1,Good,Boston\n2,The room was rea"
    with pytest.raises(InputError, match="line 3: the file seems cut short"):
        review_rows("a.csv", text.encode(encoding))
    assert len(review_rows("a.csv", f"{text}\n".encode(encoding))) == 2
