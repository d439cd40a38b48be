import json
import subprocess
import sys
from dataclasses import replace

import pytest

from modeling.errors import InputError
from modeling.summarizers import checkpoints, running
from modeling.training import folders
from modeling.training.record import Record
from modeling.training.watching import Watcher
from tests.modeling.exports.products import product
from tests.modeling.pairs import hotels, pair, reviews, source

EXAMPLES = [hotels("1", "2", "train"), hotels("3", "4", "dev"), hotels("5", "6", "test")]
CORPUS = [("inn", reviews("inn")), ("lodge", reviews("lodge"))]


class Killed(BaseException):
    pass


def kill():
    raise Killed


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def interrupt(learner, folder, **options):
    with pytest.raises(Killed):
        checkpoints.train(learner, EXAMPLES, folder, watcher=Watcher(saved=kill), **options)


def test_a_checkpoint_records_its_training_and_loads(parrot, tmp_path):
    learner = parrot(seed=4)
    record = checkpoints.train(learner, EXAMPLES, tmp_path)
    assert [len(learner.course.train), len(learner.course.dev)] == [1, 1]
    assert (record.asked["steps"], record.settings["steps"], record.seed) == (None, 2, 4)
    assert record.trained_on.train == ["1", "2"]
    assert {"torch", "transformers", "sumbench"} < record.libraries.keys()
    names = {path.name for path in tmp_path.iterdir()}
    assert names == {"checkpoint.json", "README.md", "fingerprints.bin", "summary"}
    loaded, read = checkpoints.load(tmp_path, {"words": "2", "seed": "4"})
    assert read == record
    [(_, summaries)] = running.summarize(loaded, EXAMPLES[2:], 1)
    assert summaries["a"] == "Soft beds"
    with pytest.raises(InputError, match="trained with steps 2"):
        checkpoints.load(tmp_path, {"steps": 3})


def test_the_same_training_resumes_and_then_changes_nothing(parrot, tmp_path):
    interrupt(parrot(), tmp_path)
    with pytest.raises(InputError, match="unfinished"):
        checkpoints.load(tmp_path)
    resumed, again = parrot(), parrot()
    record = checkpoints.train(resumed, EXAMPLES, tmp_path)
    assert resumed.first_step == 1
    before = contents(tmp_path)
    assert checkpoints.train(again, EXAMPLES[:2], tmp_path) == record
    assert (again.course, again.settings, again.said) == (None, resumed.settings, resumed.said)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("is_finished", [False, True])
@pytest.mark.parametrize(
    ("settings", "examples", "corpus", "message"),
    [
        ({"seed": 1, "steps": 3}, EXAMPLES, CORPUS, "steps unset, not 3; seed 0, not 1"),
        ({}, [EXAMPLES[0], hotels("3", "9", "dev")], CORPUS, "other train or dev examples"),
        ({}, EXAMPLES, CORPUS[:1], "another corpus"),
    ],
)
def test_another_training_is_refused_with_what_differs(
    parrot, tmp_path, is_finished, settings, examples, corpus, message
):
    interrupt(parrot(strategy="self"), tmp_path, corpus=lambda: CORPUS)
    if is_finished:
        checkpoints.train(parrot(strategy="self"), EXAMPLES, tmp_path, corpus=lambda: CORPUS)
    before, other = contents(tmp_path), parrot(strategy="self", **settings)
    with pytest.raises(InputError, match=message):
        checkpoints.train(other, examples, tmp_path, corpus=lambda: corpus)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("name", ["README.md", "resume/cv.txt", "checkpoint.json"])
def test_a_folder_with_other_things_is_left_alone(parrot, tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("{}")
    for out in (tmp_path, tmp_path / name):
        with pytest.raises(InputError, match=r"new or empty folder|not Sumbench's"):
            checkpoints.train(parrot(), EXAMPLES, out)
    assert contents(tmp_path) == {tmp_path / name: b"{}"}


def test_a_training_that_saved_nothing_gives_way(parrot, tmp_path):
    (tmp_path / ".gitkeep").touch()
    mistyped = parrot(model="org/bsae")
    mistyped.train = lambda *_: kill()
    interrupt(mistyped, tmp_path)
    assert checkpoints.train(parrot(), EXAMPLES, tmp_path).settings["model"] == "org/base"


def test_one_training_at_a_time(parrot, tmp_path):
    def intrude():
        with pytest.raises(InputError, match="Another training"):
            checkpoints.train(parrot(), EXAMPLES, tmp_path)

    checkpoints.train(parrot(), EXAMPLES, tmp_path, watcher=Watcher(saved=intrude))
    assert folders.is_finished(tmp_path)


def test_the_benchmark_is_left_out_of_the_corpus_by_id_and_by_text(parrot, tmp_path):
    retyped = reviews("6")[0].upper().replace(",", " ;") + " More in this copy."
    corpus = [*CORPUS, ("5", ("Other text.",)), ("h6", ("Fine.", retyped)), ("h1", reviews("1"))]
    learner = parrot(strategy="self")
    record = checkpoints.train(learner, EXAMPLES, tmp_path, corpus=lambda: corpus)
    assert list(learner.course.corpus()) == [texts for _, texts in CORPUS]
    assert record.trained_on.corpus == ["inn", "lodge"]
    assert record.findings.notes[-1].endswith("in the benchmark: 3.")


def test_a_corpus_that_is_not_needed_is_not_read(parrot, tmp_path):
    assert checkpoints.train(parrot(), EXAMPLES, tmp_path, corpus=kill).trained_on.corpus == []


def test_entities_that_it_trained_on_are_refused_under_any_id(parrot, tmp_path):
    checkpoints.train(parrot(strategy="self"), EXAMPLES, tmp_path, corpus=lambda: CORPUS)
    record, new = folders.read(tmp_path), source("9", *reviews("9"))
    related = source("8", *reviews("1", 2), *reviews("8"))
    checkpoints.refuse_seen(record, [*EXAMPLES[1:], pair(new, related)])
    for seen, message in [
        (source("2", "New text."), "1 of these entities.*: 2"),
        (source("inn", "New text."), ": inn"),
        (source("x", *reviews("1")), r"x \(by its text\)"),
        (source("y", *reviews("lodge", 2)), r"y \(by its text\)"),
    ]:
        with pytest.raises(InputError, match=message):
            checkpoints.refuse_seen(record, [pair(new, seen)])


def test_boilerplate_identifies_nobody(parrot, tmp_path):
    def alike(*keys, split):
        return pair(*(source(key, *reviews("this hotel")) for key in keys), split, a=["Quiet."])

    checkpoints.train(parrot(), [alike("1", "2", split="train")], tmp_path)
    seen = folders.read(tmp_path)
    checkpoints.refuse_seen(seen, [alike("3", "4", split="test")])
    assert seen.trained_on.fingerprints == b""


def test_a_model_from_another_checkpoint_has_seen_its_entities(parrot, tmp_path):
    checkpoints.train(parrot(), EXAMPLES, tmp_path / "first")
    second = parrot(model=str(tmp_path / "first" / "summary"))
    record = checkpoints.train(second, [hotels("7", "8", "train")], tmp_path / "second")
    assert record.trained_on.train == ["1", "2", "7", "8"]


@pytest.mark.parametrize(
    ("settings", "examples", "message"),
    [
        ({"steps": 0}, EXAMPLES, "nothing to train"),
        ({}, EXAMPLES[1:], "no train example has a reference"),
        ({}, [EXAMPLES[0], hotels("2", "3", "dev")], "trained on too: 2"),
        ({}, [EXAMPLES[0], product(split="train")], "both pairs and products"),
    ],
)
def test_what_cannot_be_trained_on_writes_nothing(parrot, tmp_path, settings, examples, message):
    with pytest.raises(InputError, match=message):
        checkpoints.train(parrot(**settings), examples, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_stand_ins_are_noted(parrot, tmp_path):
    labelled = product(split="train", summary=["It fits."])
    bare = tuple(replace(p, origin="", rewrites=()) for p in labelled.sources[0].passages)
    examples = [labelled, product("B02", bare, "train"), product("B03", split="dev")]
    [note] = checkpoints.train(parrot(), examples, tmp_path).findings.notes
    assert note.startswith("1 of 2 train products have no seed labels")


def test_a_record_that_cannot_be_read_says_why(parrot, tmp_path):
    with pytest.raises(InputError, match="not a checkpoint"):
        checkpoints.load(tmp_path)
    checkpoints.train(parrot(), EXAMPLES, tmp_path)
    (tmp_path / "fingerprints.bin").unlink()
    with pytest.raises(InputError, match="lost its fingerprints"):
        checkpoints.load(tmp_path)
    for text, message in [
        (json.dumps({"format": 2}), "newer Sumbench"),
        (Record(system="parrot").model_dump_json()[:40], "damaged"),
    ]:
        (tmp_path / "checkpoint.json").write_text(text)
        with pytest.raises(InputError, match=message):
            checkpoints.load(tmp_path)


def test_the_web_process_can_import_it():
    program = (
        "import sys, modeling.summarizers.checkpoints;"
        "print({'numpy', 'torch', 'matplotlib'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"
