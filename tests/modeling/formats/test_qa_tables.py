import pytest

from modeling.errors import InputError
from modeling.formats import reviews
from tests.modeling.formats import samples
from tests.modeling.formats.samples import (
    QA_ROWS,
    as_json,
    as_objects,
    delimited,
    qa_records,
    qa_rows,
)

SAME_TABLE = {
    "a.csv": delimited(QA_ROWS),
    "b.csv": delimited([["Shop export"], [], *QA_ROWS], ";", "cp1252", "\r\n"),
    "c.tsv": delimited([["ASIN", "Product", "Category", "Q", "A"], *QA_ROWS[1:]], "\t", "utf-16"),
    "qa_export.json": as_json(as_objects(QA_ROWS)),
    "e.xlsx": samples.workbook(Notes=[["Read me"]], Data=QA_ROWS),
    "f.parquet": samples.parquet(as_objects(QA_ROWS)),
}


@pytest.mark.parametrize("name", SAME_TABLE)
def test_a_table_gives_the_same_pairs_however_it_was_saved(name):
    assert qa_rows(name, SAME_TABLE[name]) == QA_ROWS[1:]


@pytest.mark.parametrize("answers", [["Yes", "No"], [{"text": "Yes"}, {"text": "No"}]])
def test_nested_answers_become_rows(answers):
    product = {"product": "Lamp", "questions": [{"question": "Red?", "answers": answers}]}
    assert qa_rows("a.json", as_json([product])) == [
        ["Lamp", "Lamp", "", "Red?", "Yes"],
        ["Lamp", "Lamp", "", "Red?", "No"],
    ]


def test_ids_and_question_types_are_kept():
    data = b"asin,Question ID,Answer ID,Question Type,Question,Answer\nB1,q7,a9,yes/no,Red?,Yes"
    [pair] = qa_records("a.csv", data)
    assert (pair.id, pair.question) == ("a9", ("Red?", "q7", "yes/no"))


def test_an_id_that_goes_with_the_question_does_not_split_the_product():
    data = (
        b"id,product,question,answer\n1,Fan,Red?,Yes\n1,Fan,Red?,No\n2,Fan,Big?,Yes\n2,Fan,Big?,No"
    )
    assert {row[0] for row in qa_rows("a.csv", data)} == {"Fan"}


def test_rows_that_lack_a_part_are_skipped_with_the_reason():
    data = b"product,question,answer\nFan,Red?,NaN\nFan,,Yes\n,Red?,Yes\nFan,Red?,??"
    assert [row.reason for row in qa_records("a.csv", data)] == [
        reviews.NO_ANSWER,
        reviews.NO_QUESTION,
        reviews.NO_ENTITY,
        reviews.NO_ANSWER_WORDS,
    ]


def test_columns_that_cannot_be_guessed_can_be_chosen():
    data = b"ware,frage,antwort\nFan,Rot?,Ja"
    with pytest.raises(InputError, match="--map entity=COLUMN --map question=COLUMN --map answer="):
        qa_rows("a.csv", data)
    chosen = {"entity": ["ware"], "question": ["frage"], "answer": ["antwort"]}
    assert qa_rows("a.csv", data, **chosen) == [["Fan", "", "", "Rot?", "Ja"]]
    with pytest.raises(InputError, match="no field 'text'"):
        qa_rows("a.csv", data, text=["frage"])


@pytest.mark.parametrize(
    ("read", "name", "data", "workflow"),
    [
        (qa_records, "a.csv", delimited(samples.ROWS), "comparative"),
        (qa_records, "5.json", as_json(samples.hotel("5", {"u": "Hi."})), "comparative"),
        (qa_records, "dev.json", as_json([samples.pair()]), "comparative"),
        (samples.records, "a.csv", delimited(QA_ROWS), "qa"),
        (samples.records, "val.json", as_json([samples.product()]), "qa"),
    ],
    ids=range(5),
)
def test_files_of_the_other_workflow_are_refused_with_its_name(read, name, data, workflow):
    with pytest.raises(InputError, match=f"belong in a project with the workflow {workflow}"):
        read(name, data)
