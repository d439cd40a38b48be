"""Tensors on the meta device have shapes and no values, and do not mix with the CPU's.

So the branches for a GPU run here, and fail if they leave a tensor behind or read a value.
"""

from dataclasses import replace
from functools import partial
from random import Random

import pytest
import torch

from modeling.decoding import beams, rules
from modeling.decoding.sources import Reading, encode
from modeling.networks.additions import Addition
from modeling.networks.hardware import detect
from modeling.networks.network import Network
from modeling.networks.weights import Weights
from modeling.training.losses import Objective, Sample
from tests.fixtures.networks import texts
from tests.modeling.stock import reader_of

META = torch.device("meta")


@pytest.fixture(params=["led", "t5"])
def loaded(request, tiny_bart, tiny_t5):
    if request.param == "led":
        weights = Weights.pretrained(tiny_bart, list(Addition), led=True)
    else:
        weights = Weights.pretrained(tiny_t5, led=False)
    inputs = [reader_of(weights).input([texts(Random(0), count)]) for count in (2, 30)]
    return weights.to(META), inputs, replace(detect(), device=META, dtype=torch.bfloat16)


def test_training_reaches_every_weight(loaded):
    weights, inputs, hardware = loaded
    samples = [Sample(each, [[5, 6, 2]], (True,) * len(each.starts)) for each in inputs]
    Objective(0.1, 1).loss(Network(weights.train(), hardware), samples, samples).backward()
    missed = [name for name, weight in weights.named_parameters() if weight.grad is None]
    assert not [name for name in missed if "embed_tokens" not in name and "shared" not in name]


@pytest.mark.parametrize(
    "rule", [partial(rules.contrast, delta=0.2), partial(rules.share, gamma=0.4)]
)
@torch.inference_mode()
def test_a_step_of_co_decoding_reads_no_value(loaded, rule):
    weights, inputs, hardware = loaded
    network, how = Network(weights, hardware), beams.Search(2, 2, 0, no_repeat=3)
    source = Reading(network, [[each] * 3 for each in encode(network, inputs, 10**4)], how.beams)
    source.prepare(None, 8)
    state = beams._Beams.at_start(2, how, META)
    step = torch.zeros(1, dtype=torch.long, device=META)
    beams._advance(state, [source], partial(rule, top_p=0.9), how, step)
    [log_p, *_] = source.next(state.parents, state.parents, step)
    assert log_p.shape == (2, how.beams, len(weights.tokenizer))
