"""Running stock transformers on our inputs, to compare with."""

import torch

from modeling.networks.hardware import Budget, detect
from modeling.networks.inputs import Reader
from modeling.networks.network import Network
from perf.networks import stock_inputs


def network_of(weights, hardware=None):
    hardware = hardware or detect("float32")
    with torch.no_grad():
        return Network(weights.to(hardware.device), hardware)


def reader_of(weights, limit=16384):
    return Reader(weights.tokenizer, weights.model.config, limit)


def plenty():
    return Budget(10**6)


def generate(weights, inputs, how):
    rows = weights.model.generate(
        **stock_inputs(weights, inputs),
        do_sample=False,
        num_beams=how.beams,
        min_length=how.min_tokens,
        max_length=how.max_tokens,
        length_penalty=how.length_penalty,
        no_repeat_ngram_size=how.no_repeat,
        early_stopping=how.stops_early,
        forced_bos_token_id=how.first,
        forced_eos_token_id=how.end,
    )
    return [row[1 : row.index(how.end, 1)] for row in rows.tolist()]
