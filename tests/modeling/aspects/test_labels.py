import io

import pytest

from modeling.aspects import labels
from modeling.errors import InputError


def read(text, encoding="utf-8"):
    return labels.read_labels("a.csv", io.BytesIO(text.encode(encoding)), ["room", "Food"])


def test_a_file_as_a_spreadsheet_saves_it():
    table = read("My labels;\r\n\r\nLabel;Text\r\n ROOM ;Big,  bright\r\nfood;Café\r\n", "utf-16")
    assert table.labels == [("Big, bright", "room"), ("Café", "Food")]
    assert table.skipped == []


def test_each_skipped_row_has_its_place_and_reason():
    table = read(f"sentence,aspect\nBig,room\n,room\nHm,\nbig,room\nBig,food\n{'x' * 2001},room\n")
    assert table.labels == [("Big", "room")]
    assert table.skipped == [
        ("a.csv, line 3", "It has no sentence."),
        ("a.csv, line 4", "It has no aspect."),
        ("a.csv, line 5", "It repeats an earlier row."),
        ("a.csv, line 6", "An earlier row puts this sentence under “room”."),
        ("a.csv, line 7", "Its sentence is longer than 2,000 characters."),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sentence,aspect\nA,room\nB,pool\nC,pool\n", "line 3: there is no aspect “pool”. The asp"),
        ("sentence,aspect\n" + "".join(f"A,x{n}\n" for n in range(8)), "Other unknown aspects: 3"),
        ("sentence,aspect\nA,\n", "no labelled sentence. a.csv, line 2: It has no aspect"),
        ("sentence,topic\nA,room\n", "no column for the aspect"),
        ("sentence,aspect\n" + "A,room\n" * 11, "more than 10 rows"),
    ],
)
def test_refusals(text, message, monkeypatch):
    monkeypatch.setattr(labels, "MOST_ROWS", 10)
    with pytest.raises(InputError, match=message):
        read(text)
