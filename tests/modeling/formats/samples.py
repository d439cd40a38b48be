"""Small files, made in memory. All text here is model-written."""

import csv
import hashlib
import io
import itertools
import json
import tarfile
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq

from modeling.formats.corpus import EVERY_TABLE, read_corpus
from modeling.formats.files import File
from modeling.formats.kinds import QA_PAIRS, REVIEWS
from modeling.formats.records import Mapped, Review

ROWS = [
    ["hotel_id", "hotel_name", "city", "review_id", "text"],
    ["007", "Hôtel du Parc", "Paris", "r1", 'The "suite" was tiny; it’s noisy, too.'],
    ["007", "Hôtel du Parc", "Paris", "r2", "The café was très bon.\nGood view."],
    ["7", "Bay Inn", "Zürich", "r3", "Clean room."],
]


def delimited(rows, separator=",", encoding="utf-8", end="\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=end).writerows(rows)
    return text.getvalue().encode(encoding)


def as_objects(rows):
    return [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]


def as_json(value):
    return json.dumps(value).encode()


def json_lines(objects):
    return b"\n".join(map(as_json, objects))


def workbook(merge=None, **sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        if merge:
            sheet.merge_cells(merge)
    book.save(saved)
    return saved.getvalue()


def parquet(objects):
    saved = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(objects), saved)
    return saved.getvalue()


def zipped(files):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return saved.getvalue()


def tarred(files, mode="w"):
    saved = io.BytesIO()
    with tarfile.open(fileobj=saved, mode=mode) as archive:
        for name, data in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return saved.getvalue()


def hotel(key, reviews, place="g60745", region="Boston_Massachusetts.html", **info):
    url = f"/ShowUserReviews-{place}-d{key}-r123-Inn_{key}-{region}"
    return {
        "Reviews": [{"ReviewID": uid, "Content": text} for uid, text in reviews.items()],
        "HotelInfo": {"HotelID": key, "HotelURL": url, **info},
    }


def pair(a="A", b="B", **changes):
    record = {"common_summary": ["Both are clean."]}
    for side, key in [("entity_a", a), ("entity_b", b)]:
        record |= {
            side: key,
            f"{side}_summary": [f"{key} is quiet.", f"{key} is calm. "],
            f"{side}_uid": [f"{key}2", f"{key}1"],
            f"{side}_reviews": [f" So quiet at {key}.\r\nReally. ", f"Clean at {key}."],
        }
    return record | changes


QA_ROWS = [
    ["product_id", "product_name", "category", "question", "answer"],
    ["007", "Café Kettle", "Kitchen", "Is it loud?", "Yes"],
    ["007", "Café Kettle", "Kitchen", 'Is the 2" lid red?', "Yes"],
    ["7", "Lamp", "Home", "Which batteries, if any?", "None"],
    ["007", "Café Kettle", "Kitchen", "Is it loud?", "It’s très quiet;\nwe like it."],
]


def amazon_product(asin, questions):
    """`questions` gives each question's answers, as texts or as (text, answerer)."""
    people = (f"PERSON{number}" for number in itertools.count())

    def answer(given):
        text, person = given if isinstance(given, tuple) else (given, next(people))
        return {"answerText": text, "answererID": person, "helpful": [0, 1]}

    asked = [
        {"questionType": "yes/no", "askerID": next(people), "questionText": question}
        | {"answers": list(map(answer, answers))}
        for question, answers in questions.items()
    ]
    return {"asin": asin, "questions": asked}


def literals(objects):
    return "".join(f"{found!r}\n" for found in objects).encode()


ANNOTATION = [
    {"edit": "It is loud.", "is_selected": False, "error_score": 1.5, "wid": "w1"},
    {"edit": "The kettle is loud.", "is_selected": True, "error_score": 0, "wid": "w2"},
]


def product(asin="K1", annotation=ANNOTATION, **changes):
    """A finished product. Its ids are not unique, and one pair stands twice."""
    asked = {"qid": "u1", "qaid": "u1_u2", "questionType": "yes/no", "question": "Is it loud? "}
    pairs = [
        asked | {"answer": " Very.\r\n"},
        asked | {"answer": "Yes", "annotation": annotation},
        asked | {"question": "Is it red?", "answer": "Yes"},
        asked | {"answer": " Very.\r\n"},
    ]
    return {"asin": asin, "category": "Baby", "qa_pair": pairs, "summary": ["Loud. "]} | changes


def md5(*parts):
    return hashlib.md5("".join(parts).encode()).hexdigest()


def without(record, ending):
    return {key: value for key, value in record.items() if not key.endswith(ending)}


def records(name, data, kind=REVIEWS, **chosen):
    found = read_corpus([File(name, io.BytesIO(data))], {EVERY_TABLE: chosen}, kind)
    return [record for record in found if not isinstance(record, Mapped)]


def qa_records(name, data, **chosen):
    return records(name, data, QA_PAIRS, **chosen)


def qa_rows(name, data, **chosen):
    found = qa_records(name, data, **chosen)
    return [[*r.subject[:3], r.question.text, r.text] for r in found if isinstance(r, Review)]


def review_rows(name, data, **chosen):
    found = records(name, data, **chosen)
    return [[*r.subject[:3], r.id, r.text] for r in found if isinstance(r, Review)]
