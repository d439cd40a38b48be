import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling.errors import InputError
from modeling.formats import amazon, limits, reviews
from modeling.formats.records import Note, Review, Skipped
from tests.modeling.formats.samples import (
    amazon_product,
    as_json,
    json_lines,
    literals,
    qa_records,
    qa_rows,
    records,
    zipped,
)

NAME = "QA_Pet_Supplies.json"
ROWS = [
    ["B1", "", "Pet_Supplies", "Is it loud?", "Yes"],
    ["B1", "", "Pet_Supplies", "Is it loud?", ' It\'s "très" quiet.\n'],
    ["B1", "", "Pet_Supplies", "Is it red?", "Yes"],
    ["B2", "", "Pet_Supplies", "Which batteries?", "None"],
]
NESTED = [
    amazon_product("B1", {"Is it loud?": ["Yes", ROWS[1][4]], "Is it red?": ["Yes"]}),
    amazon_product("B2", {"Which batteries?": ["None"]}),
]
FLAT = [
    {"questionType": "yes/no", "asin": asin, "unixTime": 1, "question": question, "answer": answer}
    for asin, _, _, question, answer in ROWS
]
SAVED = {
    "literals": (NAME, literals),
    "gzipped": ("qa_Pet_Supplies.json.gz", lambda lines: gzip.compress(literals(lines))),
    "python 2": (NAME, lambda lines: literals(lines).replace(b"Text': ", b"Text': u")),
    "windows": (NAME, lambda lines: b"\xef\xbb\xbf\r\n" + literals(lines).replace(b"\n", b"\r\n")),
    "json lines": ("QA_Pet_Supplies (1).json", json_lines),
    "json": (NAME, as_json),
    "zipped": ("qa_all.zip", lambda lines: zipped({f"in/{NAME}": literals(lines)})),
}


@pytest.mark.parametrize("lines", [NESTED, FLAT], ids=["nested", "flat"])
@pytest.mark.parametrize("saved", SAVED)
def test_both_forms_give_the_same_pairs_however_they_were_saved(saved, lines):
    name, save = SAVED[saved]
    assert qa_rows(name, save(lines)) == ROWS


def test_both_forms_give_a_pair_the_same_ids_and_these_name_nobody():
    nested, flat = ([r.as_passage() for r in qa_records(NAME, literals(f))] for f in (NESTED, FLAT))
    assert nested == flat
    assert len({passage.id for passage in nested}) == 4
    assert len({passage.question_id for passage in nested}) == 3
    assert nested[0].question_type == "yes/no"
    assert "PERSON" not in repr(nested)


@given(st.lists(st.tuples(st.sampled_from(["Yes", "No", "?", ""]), st.sampled_from("ABC"))))
def test_every_answer_is_a_pair_of_its_own_or_a_listed_skip(answers):
    found = qa_records(NAME, literals([amazon_product("B1", {"Is it loud?": answers})]))
    kept = [record.as_passage() for record in found if isinstance(record, Review)]
    assert len(found) == max(1, len(answers))
    assert [p.text for p in kept] == [text for text, _ in dict.fromkeys(answers) if text.isalpha()]
    assert len({passage.id for passage in kept}) == len(kept)


def test_skipped_rows_give_their_place_and_reason():
    asked = {"Loud?": [("Yes", "A"), ("Yes", "A")], "Red?": [], "": ["No"]}
    found = qa_records(NAME, literals([amazon_product("B1", asked), amazon_product("B2", {})]))
    assert [record[:2] for record in found if isinstance(record, Skipped)] == [
        (f"{NAME}, line 1, question 1, answer 2", amazon.SCRAPED_TWICE),
        (f"{NAME}, line 1, question 2", reviews.NO_ANSWER),
        (f"{NAME}, line 1, question 3, answer 1", reviews.NO_QUESTION),
        (f"{NAME}, line 2", amazon.NO_QUESTIONS),
    ]


def test_a_renamed_file_is_said_to_have_no_category():
    note, first, *_ = qa_records("pets.json", literals(NESTED))
    assert isinstance(note, Note)
    assert "have no category" in note.text
    assert first.subject.region == ""


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (
            "{'asin': 'B2', 'questions': [{'que",
            "line 2: this is not a Python literal .unterminated",
        ),
        ("{'asin': str(7)}", "line 2: .* more than texts"),
        ("{[]: 1}", "line 2: .* more than texts"),
        ("[" * 5000, "line 2: .*nested"),
        ("['B2']", "line 2: expected an object"),
        ("{'asin': 'B2', 'questions': 'Loud?'}", "line 2: questions must be a list"),
        ("{'asin': 'B2', 'questions': [{'questionText': []}]}", "question 1: questionText must"),
        ("{'asin': ['B2']}", "line 2: asin must be a text"),
        ("'" + "a" * limits.MAX_LITERAL_CHARACTERS + "'", "line 2: a line can have"),
    ],
    ids=range(9),
)
def test_a_broken_line_is_named(line, message):
    with pytest.raises(InputError, match=message):
        qa_records(NAME, literals(NESTED[:1]) + line.encode())


def test_a_comparative_project_is_told_the_right_workflow():
    with pytest.raises(InputError, match=f"{NAME} .Amazon QA. holds .* the workflow qa"):
        records(NAME, literals(NESTED))
