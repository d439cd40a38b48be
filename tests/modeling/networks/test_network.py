from dataclasses import replace
from random import Random

import pytest
import torch
import torch.nn.functional as F

from modeling.networks.additions import Addition
from modeling.networks.hardware import detect
from modeling.networks.inputs import Batch, padded
from modeling.networks.network import Network
from modeling.networks.weights import Weights
from modeling.training.losses import Objective, Sample
from perf.networks import stock_inputs
from tests.fixtures.networks import texts
from tests.modeling import stock


def gradients(weights, loss):
    weights.zero_grad()
    loss.backward()
    return {name: w.grad.to_dense() for name, w in weights.named_parameters() if w.grad is not None}


def stock_loss(weights, samples, smoothing):
    inputs = [sample.input for sample in samples for _ in sample.targets]
    labels = padded([target for sample in samples for target in sample.targets], -100)
    labels = labels.to(weights.model.device)
    logits = weights.model(**stock_inputs(weights, inputs), labels=labels).logits
    return F.cross_entropy(logits.flatten(0, 1), labels.flatten(), label_smoothing=smoothing)


def samples_for(weights, passages):
    reader, random = stock.reader_of(weights), Random(0)
    return [
        Sample(
            reader.input([texts(random, count)]),
            [reader.target(text) for text in texts(random, number + 1)],
        )
        for number, count in enumerate(passages)
    ]


@pytest.mark.parametrize(
    ("model", "led", "block"),
    [
        *[("tiny_bart", True, block) for block in (48, 128, 2048)],
        *[(model, False, 256) for model in ("tiny_bart", "tiny_t5", "tiny_pegasus")],
    ],
)
def test_loss_and_gradients_match_stock(request, model, led, block):
    hardware = replace(detect("float32"), block=block)
    weights = Weights.pretrained(request.getfixturevalue(model), led=led).to(hardware.device)
    for name, weight in weights.named_parameters():
        if "_global" in name:  # As copies, they would hide a mix-up of local and global.
            weight.data.normal_(std=0.3, generator=torch.Generator(weight.device).manual_seed(1))
    samples = samples_for(weights, [1, 60, 9])
    assert not led or len(samples[1].input) > 2 * weights.model.config.attention_window[0]

    ours = Objective(label_smoothing=0.1).loss(Network(weights, hardware), samples, samples)
    theirs = stock_loss(weights, samples, 0.1)

    torch.testing.assert_close(ours, theirs)
    expected = gradients(weights, theirs)
    torch.testing.assert_close(gradients(weights, ours), expected, atol=2e-5, rtol=1e-3)


def test_real_led_encoder_matches_stock_beyond_the_window(real_led):
    reader, network = stock.reader_of(real_led), stock.network_of(real_led)
    inputs = [reader.input([texts(Random(0), 110)])]
    assert len(inputs[0]) > 1100
    batch = Batch.of(inputs, network.hardware.device)
    with torch.no_grad():
        theirs = real_led.model.led.encoder(**stock_inputs(real_led, inputs)).last_hidden_state
        [ours] = network.encode(batch).states
    torch.testing.assert_close(ours[batch.is_token], theirs[batch.is_token], atol=1e-4, rtol=1e-4)


def test_bfloat16_stays_near_float32(tiny_bart):
    exact = detect("float32")
    weights = Weights.pretrained(tiny_bart, led=True).to(exact.device)
    samples = samples_for(weights, [3, 40])
    found = []
    for hardware in (exact, replace(exact, dtype=torch.bfloat16)):
        loss = Objective().loss(Network(weights, hardware), samples, samples)
        found.append(torch.cat([each.flatten() for each in gradients(weights, loss).values()]))
    assert 0.98 < F.cosine_similarity(*found, dim=0) < 1


@pytest.mark.parametrize("addition", [Addition.ENTITY_TYPES, Addition.PASSAGE_ATTENTION])
def test_an_addition_starts_at_no_effect_and_then_learns(tiny_bart, addition):
    hardware = detect("float32")
    plain, added = (
        Weights.pretrained(tiny_bart, wanted, led=True).to(hardware.device)
        for wanted in ([], [addition])
    )
    reader = stock.reader_of(plain)
    samples = [Sample(reader.input([["clean room", "pool"], ["good"]]), [reader.target("great")])]

    def loss(weights):
        return Objective().loss(Network(weights, hardware), samples, samples)

    torch.testing.assert_close(loss(added), loss(plain))
    loss(added).backward()
    torch.optim.SGD(added.additions.parameters(), lr=0.01).step()
    assert loss(added) < loss(plain)


def test_hierled_passages_do_not_depend_on_the_batch(tiny_bart):
    weights = Weights.pretrained(tiny_bart, [Addition.PASSAGE_ATTENTION], led=True)
    network, inputs = stock.network_of(weights), [s.input for s in samples_for(weights, [3, 20])]
    with torch.no_grad():
        alone, together = (
            network.encode(Batch.of(some, network.hardware.device)).states[1][0]
            for some in (inputs[:1], inputs)
        )
    assert len(alone) == 3
    torch.testing.assert_close(together[:3], alone, atol=1e-4, rtol=1e-4)


def test_with_focus_the_decoder_ignores_a_pair_that_is_surely_no_seed(tiny_bart):
    weights = Weights.pretrained(tiny_bart, [Addition.SEED_HEAD, Addition.SEED_FOCUS], led=True)
    network, encoded = stock.network_of(weights), samples_for(weights, [3])[0].input
    device = network.hardware.device
    network._seed_head = lambda _: torch.tensor([[[50.0], [-50.0], [0.0]]], device=device)
    with torch.no_grad():
        [bias] = network.encode(Batch.of([encoded], device)).biases
    _, second, third = encoded.starts
    expected = [1.0] * second + [0.0] * (third - second) + [0.5] * (len(encoded) - third)
    assert bias[0, : len(encoded)].exp().tolist() == pytest.approx(expected)
    assert not bias[0, len(encoded) :].exp().any()
