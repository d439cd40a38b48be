"""The baselines: the same work, done by stock transformers."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import torch
from torch import Tensor
from transformers import logging

from modeling.decoding import rules
from modeling.decoding.beams import Search, search
from modeling.networks.hardware import detect
from modeling.networks.inputs import Reader, padded
from modeling.networks.weights import Weights
from modeling.training.losses import Sample
from perf.networks import SUMMARY_TOKENS, stock_inputs

logging.set_verbosity_error()
logging.disable_progress_bar()

_HOW = Search(2, 2, 0, 4, SUMMARY_TOKENS, SUMMARY_TOKENS, length_penalty=2.0, no_repeat=3)


def reader(weights: Weights) -> Reader:
    return Reader(weights.tokenizer, weights.model.config, 16384)


def generate(weights: Weights, inputs: Sequence[Any]) -> list[str]:
    rows = weights.model.generate(
        **stock_inputs(weights, [*map(reader(weights).input, inputs)]),
        num_beams=_HOW.beams,
        min_length=_HOW.min_tokens,
        max_length=_HOW.max_tokens,
        length_penalty=_HOW.length_penalty,
        no_repeat_ngram_size=_HOW.no_repeat,
        early_stopping=True,
    )
    return weights.tokenizer.batch_decode(rows, skip_special_tokens=True)


@torch.inference_mode()
def codecode(contrastive: Weights, common: Weights, pairs: Sequence[Any]) -> None:
    """One pair at a time, with four encoder passes. The search and the rules are ours."""
    hardware = replace(detect(), stride=1)  # So that no step is recorded as a graph.
    contrast = partial(rules.contrast, delta=0.2, top_p=0.9)
    share = partial(rules.share, gamma=0.4, top_p=0.9)
    for first, second in pairs:
        a, b = (_encoded(contrastive, [entity]) for entity in (first, second))
        ab, ba = (_encoded(common, order) for order in ([first, second], [second, first]))
        for rule, views in (contrast, [a, b]), (contrast, [b, a]), (share, [ab, ba, a, b]):
            search([view() for view in views], rule, 1, _HOW, hardware)


def _encoded(weights: Weights, entities: Sequence[Sequence[str]]) -> Callable[[], "_Forward"]:
    given = stock_inputs(weights, [reader(weights).input(entities)])
    states = weights.model.led.encoder(**given).last_hidden_state
    return partial(_Forward, weights.model, states, given["attention_mask"])


class _Forward:
    """A source that calls the model with its cache, as `generate` does."""

    def __init__(self, model: Any, states: Tensor, mask: Tensor) -> None:
        self._call = partial(
            model,
            encoder_outputs=(states.repeat_interleave(_HOW.beams, 0),),
            attention_mask=mask.repeat_interleave(_HOW.beams, 0),
            use_cache=True,
        )
        self._cache: Any = None

    def prepare(self, kept: Tensor | None, steps: int) -> None:
        pass

    def next(self, tokens: Tensor, parents: Tensor, step: Tensor) -> list[Tensor]:
        if self._cache:
            self._cache.reorder_cache(parents[0])
        output = self._call(decoder_input_ids=tokens.T, cache=self._cache)
        self._cache = output.cache
        return [output.logits[None, :, -1].float().log_softmax(-1)]


def trainer(weights: Weights) -> Callable[[Sequence[Sample]], None]:
    """One update as transformers' Trainer makes it, with mixed precision and fused AdamW."""
    hardware, model = detect(), weights.model.train()
    optimizer = torch.optim.AdamW(model.parameters(), 1e-5, weight_decay=1e-3, fused=True)

    def update(batch: Sequence[Sample]) -> None:
        labels = padded([sample.targets[0] for sample in batch], -100).to(hardware.device)
        given = stock_inputs(weights, [sample.input for sample in batch])
        is_mixed = hardware.dtype != torch.float32
        with torch.autocast(hardware.device.type, torch.bfloat16, enabled=is_mixed):
            loss = model(**given, labels=labels, use_cache=False).loss
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()

    return update
