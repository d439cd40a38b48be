import io
import json

import pytest
from django.core.management import CommandError, call_command

from modeling.training import folders
from tests.fixtures.parrot import Parrot
from tests.modeling.pairs import reviews

pytestmark = pytest.mark.usefixtures("parrot")


def sumbench(*arguments):
    printed = io.StringIO()
    call_command(*map(str, arguments), stdout=printed)
    return json.loads(printed.getvalue()) if "--json" in arguments else printed.getvalue()


def write_pairs(path, *pairs):
    def row(a, b):
        texts = {"entity_a_reviews": reviews(a), "entity_b_reviews": reviews(b)}
        summaries = {
            f"{key}_summary": ["A quiet room."] for key in ("entity_a", "entity_b", "common")
        }
        return {"entity_a": a, "entity_b": b, **texts, **summaries}

    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps([row(*pair) for pair in pairs]))
    return path


@pytest.fixture
def data(tmp_path):
    for split, pair in [("train", "12"), ("dev", "34"), ("test", "56")]:
        write_pairs(tmp_path / "data" / f"hotels_{split}.json", pair)
    return tmp_path / "data"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "checkpoint"


@pytest.fixture
def train(out):
    return lambda *options: sumbench("train", *options, "--system", "parrot", "--out", out)


def test_train_then_summarize(data, train, out, tmp_path, capsys):
    report = train(data, "--json")
    assert (report["sizes"], report["tokens_cut"]) == ({"train": 1, "dev": 1}, 7)
    assert capsys.readouterr().err.splitlines() == [
        "summary, Echo, step 1: loss 1.000, dev ROUGE-1 10.00",
        "summary, Echo, step 2: loss 0.500, dev ROUGE-1 20.00",
    ]
    again = train(data / "hotels_train.json", "--dev", data / "hotels_dev.json")
    assert "already holds this training" in again and "by 7 tokens" in again
    command = ["summarize", data, "--checkpoint", out, "--out", tmp_path / "o.json"]
    assert "in 1 of 1 examples, by 5 tokens" in sumbench(*command, "--split", "dev")
    report = sumbench(*command, "--split", "test", "--system", "parrot", "--words", 2, "--json")
    assert (report["summaries"], report["tokens_cut"], report["settings"]["steps"]) == (3, 5, 2)
    row = json.loads((tmp_path / "o.json").read_text())[0]
    assert row == {"id": "5|6", "part": "a", "pred": "A quiet", "ref": ["A quiet room."]}


def test_summarize_refuses_what_a_checkpoint_is_not_for(data, train, out, tmp_path):
    train(data)
    products = tmp_path / "products.json"
    pairs = [{"question": "Red?", "answer": "Yes."}]
    products.write_text(json.dumps([{"asin": "B1", "qa_pair": pairs, "summary": ["Red."]}]))
    for options, message in [
        ([data, "--checkpoint", out], "trained on 2 of these entities"),
        ([data, "--checkpoint", out, "--system", "lexrank-tfidf"], "of parrot, not of lexrank"),
        ([data, "--checkpoint", out, "--steps", 9], "train again"),
        ([products, "--checkpoint", out], "trained on pairs"),
        ([data, "--checkpoint", data], "not a checkpoint"),
        ([data], "Give --system NAME, or --checkpoint"),
    ]:
        with pytest.raises(CommandError, match=message):
            sumbench("summarize", *options, "--out", tmp_path / "o.json")
    assert not (tmp_path / "o.json").exists()


def test_files_without_a_split_count_as_train_and_dev(train, out, tmp_path):
    big, small = (
        write_pairs(tmp_path / "a.json", "12", "78"),
        write_pairs(tmp_path / "b.json", "34"),
    )
    with pytest.raises(CommandError, match="trained on too: 1, 2"):
        train(big, "--dev", big)
    assert train(big, "--dev", small, "--json")["sizes"] == {"train": 2, "dev": 1}


def test_train_names_what_is_wrong(data, train, out):
    with pytest.raises(CommandError, match=r"no dev examples\. Its splits: test"):
        train(data, "--dev", data / "hotels_test.json")
    with pytest.raises(CommandError, match=r"no train examples\. Its splits: test"):
        train(data / "hotels_test.json")
    with pytest.raises(CommandError, match="trains no weights"):
        sumbench("train", data, "--system", "lexrank-tfidf", "--out", out)


def test_the_corpus_loses_the_test_file_beside_the_dataset(data, train, out, tmp_path, capsys):
    rows = [f'h{key},"{text}"' for key in "135789" for text in reviews(key)]
    (tmp_path / "corpus.csv").write_text("\n".join(["wo,was", *rows]))
    corpus = ["--corpus", tmp_path / "corpus.csv", "--map=entity=wo", "--map=text=was"]
    other = write_pairs(tmp_path / "other.json", "70")
    train(data / "hotels_train.json", *corpus, "--leave-out", other, "--strategy", "self")
    assert folders.read(out).trained_on.corpus == ["h8", "h9"]
    assert "hotels_test.json are left out" in capsys.readouterr().err


def test_ctrl_c_says_how_to_resume(data, train, monkeypatch, capsys):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Parrot, "load", interrupt)
    with pytest.raises(KeyboardInterrupt):
        train(data)
    assert "same command again to resume" in capsys.readouterr().err


def test_on_the_public_files(shared, train, out, tmp_path):
    train(shared / "cocotrip", "--corpus", shared / "tripadvisor", "--strategy", "self")
    record = folders.read(out)
    assert record.sizes == {"train": 20, "dev": 10}
    assert len(record.trained_on.corpus) > 100 and "94337" not in record.trained_on.corpus
    products, out = shared / "coqasum", tmp_path / "products"
    report = sumbench("train", products, "--system", "parrot", "--out", out, "--json")
    assert report["sizes"] == {"train": 217, "dev": 28}
    dev = products / "qa_summary_filtered_val.json"
    assert "28 summaries" in sumbench("summarize", dev, "--checkpoint", out, "--out", out / "o")
