import io
import json

import pytest

from modeling.errors import InputError
from modeling.formats.files import File, open_paths
from modeling.formats.matching import Fault, Matcher
from modeling.formats.outputs import as_dataset, read_outputs
from modeling.formats.systems import shared_dataset, systems_in

RECORDS = [
    {"id": "007", "pred": "It fits, «just».", "ref": ["It fits.", "It's snug."]},
    {"id": "8", "pred": "", "ref": ["It is red."]},
]


def read(**files):
    """`led_json=...` is the file led.json."""
    texts = {".".join(name.rsplit("_", 1)): content for name, content in files.items()}
    return read_outputs(
        File(name, io.BytesIO((text if isinstance(text, str) else json.dumps(text)).encode()))
        for name, text in texts.items()
    )


def cocosum(*references):
    return {"test": [{"prediction": f"On {text}", "reference": [text]} for text in references]}


@pytest.mark.parametrize(
    "files",
    [
        {"a_json": RECORDS},
        {"a_txt": "\n".join(map(json.dumps, RECORDS))},
        {
            "a_csv": "Run 3\nID;Output;Ref 1;Ref 2\n"
            "007;It fits, «just».;It fits.;It's snug.\n8;;It is red.;\n"
        },
        {
            "a_txt": "asin\tpred\tref\n"
            "007\tIt fits, «just».\t['It fits.', \"It's snug.\"]\n8\t\tIt is red.\n"
        },
    ],
)
def test_every_form_reads_alike(files):
    rows = read(**files)
    assert [{"id": r.id, "pred": r.text, "ref": list(r.references)} for r in rows] == RECORDS


def test_an_empty_line_keeps_its_place():
    rows = read(a_txt='"Fine, they say\r\n\r\nSummary, in short\r\n\r\n')
    assert [row.text for row in rows] == ['"Fine, they say', "", "Summary, in short"]


def test_cocosums_files_make_pairs_together_or_alone():
    halves = {"led_cont_json": cocosum("a1", "b1", "a2", "b2"), "led_comm_json": cocosum(*"xxyy")}
    examples, summaries = as_dataset(read(**halves))
    assert summaries[1] == {"a": "On a2", "b": "On b2", "common": "On y"}
    assert [example.split for example in examples] == ["test", "test"]
    examples, summaries = as_dataset(read(common_json=cocosum(*"xxyy")))
    assert (summaries[0], examples[0].references["a"]) == ({"common": "On x"}, ())
    others = {name.replace("led", "bart"): content for name, content in halves.items()}
    found = systems_in(read(**halves, **others))
    assert [(system.name, len(system.rows)) for system in found] == [("led", 6), ("bart", 6)]


def test_a_common_summary_listed_with_two_texts_is_named():
    twice = {"test": [{"prediction": text, "reference": ["r"]} for text in "xy"]}
    [system] = systems_in(read(common_json=twice))
    match = Matcher(shared_dataset([system], "test")).match(system.rows)
    assert match.summaries == {0: {"common": "x"}}
    assert "record 2" in match.faults[Fault.DUPLICATED][0]


def test_a_system_column_makes_several_systems_of_one_dataset():
    found = systems_in(read(all_csv="model,pred,ref\nx,1,r\ny,2,r\ny,3,s\ny,3,s\n"))
    assert [system.name for system in found] == ["x", "y"]
    assert [e.references["summary"] for e in shared_dataset(found, "test")] == [("r",), ("s",)]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a_json": [{"text": "x"}]}, "record 1: there is no field for the system's summary"),
        ({"a_json": []}, "holds no outputs"),
        ({"a_txt": "Only a summary.\n"}, "line 1: this output has no reference"),
        ({"a_json": [RECORDS[0], RECORDS[0]]}, "record 2: 007 already has an output"),
        ({"a_json": [RECORDS[0] | {"part": "c"}]}, "'c' is not a, b or common"),
        ({"a_json": cocosum(*"xxyzzw")}, "test, record 3: .* that pattern breaks"),
        ({"a_json": cocosum(*"abc")}, "two entries a pair"),
        ({"a_json": cocosum(*"abcd"), "b_json": cocosum(*"xx")}, "2 for the part a and 1 for"),
        ({"a_json": cocosum(*"ab"), "b_json": cocosum(*"ab")}, "one system at a time"),
    ],
)
def test_what_cannot_be_scored_is_named(files, message):
    with pytest.raises(InputError, match=message):
        as_dataset(read(**files))


def test_the_published_common_outputs_count_once(shared):
    examples, summaries = as_dataset(read_outputs(open_paths([shared / "cocotrip/outputs"])))
    assert [example.split for example in examples] == ["dev"] * 10 + ["test"] * 18
    assert all(set(own) == {"a", "b", "common"} for own in summaries)
