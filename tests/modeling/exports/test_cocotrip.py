import json

from modeling.examples import SPLITS
from modeling.exports import cocotrip
from modeling.formats.datasets import read_examples
from tests.modeling.pairs import pair, source


def contents(release):
    return {name: b"".join(chunks) for name, chunks in cocotrip.files(release)}


def test_training_files_hold_train_alone(release):
    train = pair(source("1", "A."), source("2", "B."), "train", a=["x", "y"], common=["z"])
    files = contents(release([train, pair(source("3", "C."), source("4", "D."), a=["no"])]))
    assert [json.loads(line) for line in files["few_cont.jsonl"].splitlines()] == [
        {"src": ["A."], "tgt": "x"},
        {"src": ["A."], "tgt": "y"},
    ]
    assert [json.loads(line) for line in files["few_comm_pair.jsonl"].splitlines()] == [
        {"src": ["A."], "counter": ["B."], "tgt": "z"},
        {"src": ["B."], "counter": ["A."], "tgt": "z"},
    ]
    assert json.loads(files["dev.json"]) == json.loads(files["anno.json"])["dev"] == []


def test_cocotrip_comes_out_as_published(release, shared):
    folder = shared / "cocotrip"
    files = contents(release(list(read_examples([folder / f"{s}.json" for s in SPLITS]))))
    for split in SPLITS:
        published = json.loads((folder / f"{split}.json").read_text())
        ours = json.loads(files[f"{split}.json"])
        assert [{key: row[key] for key in published[0]} for row in ours] == published
    published, ours = json.loads((folder / "release/anno.json").read_text()), files["anno.json"]
    for theirs, row in zip(published["dev"], json.loads(ours)["dev"], strict=True):
        assert {k: sorted(v) for k, v in row.items()} == {k: sorted(v) for k, v in theirs.items()}
