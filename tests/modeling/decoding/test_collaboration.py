from dataclasses import replace
from random import Random

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from modeling.decoding import rules
from modeling.decoding.beams import Search
from modeling.decoding.collaboration import CoDecoding
from modeling.networks.additions import Addition
from modeling.networks.hardware import Budget, detect
from modeling.networks.weights import Weights
from tests.fixtures.networks import eager_to_end, texts
from tests.modeling import stock
from tests.modeling.decoding import slow_codecoding

HOW = Search(start=2, end=2, first=0, beams=3, min_tokens=5, max_tokens=12, no_repeat=2)
PUBLISHED = {
    **{"delta": 0.2, "gamma": 0.4, "top_p": 0.9},
    **{"contrastive_rule": "product", "common_rule": "mixture"},
}


@pytest.fixture(scope="module")
def models(tiny_bart):
    contrastive = Weights.pretrained(tiny_bart, led=True)
    common = Weights.pretrained(tiny_bart, [Addition.ENTITY_TYPES], led=True)
    torch.manual_seed(1)
    for weight in common.parameters():
        weight.data += 0.1 * torch.randn_like(weight)
    return {"contrastive": eager_to_end(contrastive), "common": eager_to_end(common)}


def pairs_for(models, count):
    reader, random = stock.reader_of(models["common"]), Random(0)
    entities = [(texts(random, 1 + n % 4), texts(random, 2)) for n in range(count)]
    views = [{"a": [a], "b": [b], "ab": [a, b], "ba": [b, a]} for a, b in entities]
    return [{name: reader.input(read) for name, read in pair.items()} for pair in views]


def write(models, pairs, budget=None, **choices):
    hardware = replace(detect("float32"), stride=3)
    networks = {kind: stock.network_of(weights, hardware) for kind, weights in models.items()}
    decoding = CoDecoding(networks, dict.fromkeys(models, HOW), **PUBLISHED | choices)
    return decoding.write(pairs, list(models), budget or stock.plenty())


@pytest.mark.parametrize(
    "choices",
    [
        {},
        {"delta": 2.0, "gamma": 2.0, "top_p": 0.1},  # A nucleus often holds too few for the beams.
        {"delta": 0.0, "gamma": 0.0},
        {"delta": 1.0, "contrastive_rule": "against-common", "common_rule": "product"},
        {"contrastive_rule": "mixture", "top_p": 1.0},
    ],
    ids=str,
)
def test_it_matches_the_equations(models, choices):
    pairs = pairs_for(models, 3)
    found = write(models, pairs, **choices)
    assert found[1] == slow_codecoding.codecode(models, pairs[1], HOW, **PUBLISHED | choices)
    assert not choices or found != write(models, pairs)


def test_swapping_the_entities_swaps_only_the_contrastive_summaries(models):
    pairs = pairs_for(models, 6)
    swapped = [{"a": p["b"], "b": p["a"], "ab": p["ba"], "ba": p["ab"]} for p in pairs]
    found = write(models, pairs)
    assert write(models, swapped) == [own | {"a": own["b"], "b": own["a"]} for own in found]
    assert any(own["a"] != own["b"] for own in found)


def test_batching_changes_no_output(models):
    pairs = pairs_for(models, 6)
    assert write(models, pairs, Budget(1)) == write(models, pairs)


@given(st.lists(st.integers(-30, 30), min_size=1, max_size=40), st.floats(0.01, 0.99))
def test_a_nucleus_is_the_fewest_likeliest_tokens_that_reach_top_p(logits, top_p):
    log_p = (torch.tensor([logits]) / 3).log_softmax(-1)
    p, cut = log_p.exp()[0], rules.nucleus(log_p, top_p).exp()[0]
    least = p[cut > 0].min()
    assert torch.equal(cut > 0, p >= least)
    assert p[p > least].sum() - 1e-5 < top_p < p[p >= least].sum() + 1e-5
    assert cut.sum().item() == pytest.approx(1, abs=1e-5)
