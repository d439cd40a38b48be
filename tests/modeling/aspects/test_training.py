import io
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling.aspects import finetuning, training
from modeling.aspects.classifier import Classifier
from modeling.aspects.definitions import Definition, Label, comparable
from modeling.aspects.training import TrainingReport, hold_out, train
from modeling.embeddings import embed
from tests.fixtures.aspects import GADGET_ASPECTS

TEXTS = ["my battery", "my screen", "my battery"]


def aspects_of(classifier, texts=TEXTS):
    return [choice.aspect for choice in classifier.classify(texts)]


def labels(count):
    words = [("volt", "battery"), ("pixel", "screen")]
    return [Label(f"{words[n % 2][0]} {n}", words[n % 2][1]) for n in range(count)]


@pytest.mark.parametrize("more", [[], [Definition("sound")]])
def test_definitions_are_enough(tiny_encoder, more):
    classifier, report = train([*GADGET_ASPECTS, *more], model=tiny_encoder)
    assert aspects_of(classifier) == ["battery", "screen", "battery"]
    assert report == TrainingReport(labels=0, is_fine_tuned=False, held_out=0, held_out_right=0)


def test_one_aspect_takes_everything(tiny_encoder):
    classifier, _ = train([Definition("all")], model=tiny_encoder)
    assert classifier.classify(TEXTS) == [("all", 1.0)] * 3


def test_labels_are_learnt_and_measured(tiny_encoder):
    classifier, report = train(GADGET_ASPECTS, labels(100), model=tiny_encoder)
    assert aspects_of(classifier, ["volt", "pixel"]) == ["battery", "screen"]
    assert (report.labels, report.held_out, report.is_fine_tuned) == (100, 20, False)
    assert report.held_out_right >= 18


def test_labels_that_cannot_be_learnt_are_not_reported_as_learnt(tiny_encoder):
    chance = random.Random(0)
    noise = [
        Label("".join(chance.choices("abcdefgh ", k=30)), chance.choice(["battery", "screen"]))
        for _ in range(200)
    ]
    _, report = train(GADGET_ASPECTS, noise, model=tiny_encoder)
    assert report.held_out_right / report.held_out < 0.7


def test_a_fine_tuned_classifier_survives_saving_and_spares_the_shared_encoder(
    tiny_encoder, monkeypatch
):
    monkeypatch.setattr(training, "LABELS_TO_FINE_TUNE", 100)
    before = embed(TEXTS, model=tiny_encoder)
    classifier, report = train(GADGET_ASPECTS, labels(100), model=tiny_encoder)
    assert report.is_fine_tuned
    assert np.array_equal(embed(TEXTS, model=tiny_encoder), before)

    file = io.BytesIO()
    classifier.save(file)
    file.seek(0)
    loaded = Classifier.load(file).classify(TEXTS)
    assert loaded == classifier.classify(TEXTS)
    assert loaded != classifier.choose(before)


@given(st.lists(st.integers(0, 400), min_size=90, max_size=200), st.integers())
def test_no_sentence_is_both_taught_and_held_out(numbers, seed):
    given_labels = [Label(f"{'Tt'[i % 2]}ext {n}", str(i)) for i, n in enumerate(numbers)]
    taught, held_out = hold_out(given_labels, seed)
    kept = [(comparable(label.sentence), label.aspect) for label in taught + held_out]
    last = {f"text {n}": str(i) for i, n in enumerate(numbers)}
    assert sorted(kept) == sorted(last.items())
    assert bool(held_out) == (len(last) >= 100)


@given(st.integers(0, 1200), st.randoms(use_true_random=True))
def test_an_epoch_holds_each_row_once(count, shuffler):
    batches = finetuning.batches(["x" * (n % 13) for n in range(count)], shuffler)
    assert sorted(row for batch in batches for row in batch) == list(range(count))
    assert all(0 < len(batch) <= finetuning.BATCH_SIZE for batch in batches)
