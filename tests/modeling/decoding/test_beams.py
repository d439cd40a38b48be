from dataclasses import replace
from random import Random

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch.fx.experimental.proxy_tensor import make_fx

from modeling.decoding import beams
from modeling.decoding.beams import Search
from modeling.decoding.writing import write
from modeling.networks.hardware import Budget, detect
from modeling.networks.weights import Weights
from tests.fixtures.networks import eager_to_end, texts
from tests.modeling import stock

REVIEWS = [
    ["The pool was closed."],
    ["Our room was small but spotless, and the bed was soft.", "Breakfast ends at nine."],
    [
        "The staff found us a cot at midnight and would not take a tip.",
        "It is a short walk to the station, past a good bakery.",
        "The walls are thin, the walls are thin, the walls are thin. Bring ear plugs.",
    ],
]


def search_for(weights, **choices):
    reader, start = stock.reader_of(weights), weights.model.config.decoder_start_token_id
    return Search(start, reader.end, next(iter(reader.opening), None), **choices)


def ours(weights, inputs, how, hardware=None, budget=None):
    written = write(stock.network_of(weights, hardware), inputs, how, budget or stock.plenty())
    return [each.tokens for each in written]


@pytest.fixture(scope="module", params=["bart", "led", "pegasus", "t5"])
def tiny(request):
    folder = request.getfixturevalue(f"tiny_{request.param.replace('led', 'bart')}")
    return eager_to_end(Weights.pretrained(folder, led=request.param == "led"))


def inputs_for(weights, seed, count=5):
    random = Random(seed)
    return [stock.reader_of(weights).input([texts(random, 1 + n * 3)]) for n in range(count)]


@settings(max_examples=10, deadline=None, derandomize=True)
@given(
    seed=st.integers(0, 99),
    choices=st.fixed_dictionaries(
        {
            "beams": st.integers(1, 5),
            "min_tokens": st.integers(0, 10),
            "max_tokens": st.integers(11, 40),
            "length_penalty": st.sampled_from([1.0, -0.5, 0.0, 2.0]),
            "no_repeat": st.sampled_from([3, 0, 2]),
            "stops_early": st.booleans(),
        }
    ),
)
def test_tiny_models_give_the_tokens_of_generate(tiny, seed, choices):
    inputs, how = inputs_for(tiny, seed), search_for(tiny, **choices)
    hardware = replace(detect("float32"), stride=4)
    assert ours(tiny, inputs, how, hardware) == stock.generate(tiny, inputs, how)


@pytest.mark.parametrize("model", ["facebook/bart-base", "led", "google-t5/t5-small"])
def test_real_models_give_the_tokens_of_generate(request, model):
    is_led = model == "led"
    weights = (
        request.getfixturevalue("real_led") if is_led else Weights.pretrained(model, led=False)
    )
    prompt = "summarize: " if "t5" in model else ""
    inputs = [stock.reader_of(weights).input([reviews], prompt) for reviews in REVIEWS]
    how = search_for(weights, min_tokens=6, max_tokens=56, length_penalty=2.0, no_repeat=3)

    found = ours(weights, inputs, how)

    assert found == stock.generate(weights, inputs, how)
    assert len(found[0]) < len(found[2]), "one should end early"


def test_batching_changes_no_output(tiny):
    inputs, how = inputs_for(tiny, 0, 8), search_for(tiny, min_tokens=5, max_tokens=40, no_repeat=3)
    together = ours(tiny, inputs, how)
    assert len({len(tokens) for tokens in together}) > 1
    assert ours(tiny, inputs, how, budget=Budget(1)) == together


def test_a_recorded_step_can_be_replayed(tiny, monkeypatch):
    """A trace fixes Python's values and the tensors' places, as a CUDA graph does."""
    traces = []

    def traced(function, device):
        trace = None

        def replay():
            nonlocal trace
            if trace:
                trace()
            else:  # Tracing runs the step too. Reading a tensor's value is an error in it.
                trace = make_fx(function)()
                traces.append(trace)

        return replay

    inputs, how = inputs_for(tiny, 1), search_for(tiny, min_tokens=14, max_tokens=24, no_repeat=2)
    expected = ours(tiny, inputs, how)
    monkeypatch.setattr(beams, "recorded", traced)
    monkeypatch.setattr("modeling.networks.linear._can_pack", lambda: False)

    assert ours(tiny, inputs, how, replace(detect("float32"), stride=12)) == expected
    assert len(traces) == 2


def test_out_of_memory_lowers_the_batch(tiny, monkeypatch):
    inputs, how = inputs_for(tiny, 2), search_for(tiny, max_tokens=12)
    expected, sizes = ours(tiny, inputs, how), []

    def search(sources, rule, count, *rest):
        sizes.append(count)
        if count > 2:
            raise torch.OutOfMemoryError
        return beams.search(sources, rule, count, *rest)

    monkeypatch.setattr("modeling.decoding.writing.search", search)
    assert ours(tiny, inputs, how) == expected
    assert sizes[0] == 5
