from dataclasses import replace
from random import Random

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from modeling.errors import InputError
from modeling.networks.additions import Addition
from modeling.networks.hardware import detect
from modeling.networks.weights import Weights
from modeling.training.losses import Objective, Sample
from modeling.training.stages import Stage, steps_an_epoch
from modeling.training.updating import Updater
from tests.fixtures.networks import texts
from tests.modeling.stock import reader_of


def update(model, log=lambda _: None):
    torch.manual_seed(0)
    weights = Weights.pretrained(model, [Addition.SEED_HEAD], led=True)
    weights.model.config.dropout = 0
    hardware, reader, random = detect("float32"), reader_of(weights), Random(0)
    batch = [
        Sample(
            reader.input([texts(random, count)]),
            [reader.target(text) for text in texts(random, 1 + count % 2)],
            tuple(n % 3 == 0 for n in range(count)),
        )
        for count in (2, 9, 4, 5, 7, 3)
    ]
    objective = Objective(0.1, seed_weight=1, seed_rarity=2)
    hardware = replace(hardware, pass_tokens=10**6)
    loss = Updater(weights.to(hardware.device), objective, hardware, log).update(batch, 1e-3)
    return loss, {name: weight.grad for name, weight in weights.named_parameters()}


def fit_only(monkeypatch, most):
    real = Objective.loss

    def loss(self, network, part, whole):
        if len(part) > most:
            raise torch.OutOfMemoryError
        return real(self, network, part, whole)

    monkeypatch.setattr(Objective, "loss", loss)


def test_out_of_memory_splits_the_batch_and_keeps_its_gradient(tiny_bart, monkeypatch):
    expected, log = update(tiny_bart), []
    fit_only(monkeypatch, 2)
    torch.testing.assert_close(update(tiny_bart, log.append), expected, atol=1e-5, rtol=1e-4)
    assert "Out of memory" in log[0]


def test_an_input_that_cannot_fit_says_what_to_lower(tiny_bart, monkeypatch):
    fit_only(monkeypatch, 0)
    with pytest.raises(InputError, match=r"too little memory for one input.*max_input_tokens"):
        update(tiny_bart)


@given(st.integers(1, 30), st.integers(1, 8), st.integers(0, 3))
def test_each_epoch_holds_each_example_once(size, batch_size, epoch):
    stage = Stage("", size, lambda number, _: number, 999, batch_size, 1.0, 1)
    steps = steps_an_epoch(size, batch_size)
    seen = [n for step in range(epoch * steps, (epoch + 1) * steps) for n in stage.batch(step, 0)]
    assert sorted(seen) == list(range(size))


@given(st.integers(1, 300))
def test_the_rate_rises_to_its_peak_and_falls_but_no_step_is_wasted(steps):
    rates = [*map(Stage("", 1, None, steps, 1, 0.5, 1).rate, range(steps))]
    peak = rates.index(0.5)
    assert rates[: peak + 1] == sorted(rates[: peak + 1])
    assert rates[peak:] == sorted(rates[peak:], reverse=True)
    assert min(rates) > 0
    assert peak <= steps / 10
