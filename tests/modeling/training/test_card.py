import pytest
from huggingface_hub import ModelCard

from modeling.training import card
from modeling.training.record import Record
from modeling.training.watching import Findings, Point, Trial
from tests.fixtures.parrot import Parrot

HISTORY = [Point("common", "Few-shot", step, 1.0, score) for step, score in [(5, 41.5), (9, 40.0)]]


def files(model="org/base", **findings):
    record = Record(system="parrot", settings={"model": model}, findings=Findings(**findings))
    return card.files(record, Parrot())


@pytest.mark.parametrize(
    ("model", "base"), [("org/base", "org/base"), ("/models/x\n---\n<script>", None)]
)
def test_the_hub_reads_it_and_names_stay_text(model, base):
    read = ModelCard(files(model)["README.md"].decode())
    assert (read.data.base_model, read.data.pipeline_tag) == (base, "summarization")
    assert "<script>" not in read.text


def test_it_shows_the_kept_step_the_cut_input_and_the_trials():
    trials = [Trial("delta", 0.2, "ROUGE-1", 40.0, 30.0, is_chosen=True)]
    cut = {"examples": 9, "examples_cut": 2, "tokens_cut": 1200}
    found = files(history=HISTORY, kept_steps={"common": 5}, trials=trials, **cut)
    assert set(found) == {"README.md", "trade-off.svg", "trade-off.pdf"}
    text = found["README.md"].decode()
    assert "| common | Few-shot | 5 | 1.000 | 41.50 |" in text
    assert "2 of 9 training examples, by 1,200 tokens" in text
    assert "| delta 0.2 | 40.00 | 30.00 | yes |" in text
