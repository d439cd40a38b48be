"""Decoding beside stock transformers: LED-base shapes, 4 beams, 128 tokens, the same precision.

Ours is timed from text to text, through the systems that workers and commands call. Each side's
first call, on other inputs, is reported apart as its warm-up.
"""

import argparse
from collections.abc import Callable, Sequence
from functools import partial
from random import Random
from typing import Any

import torch

from modeling.networks.additions import Addition
from modeling.networks.hardware import detect
from modeling.summarizers import find_system
from perf import networks, stock
from perf.networks import DECODING, seconds

PARTS = ("plain", "co-decoding", "ctranslate2")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    on_gpu = torch.cuda.is_available()
    parser.add_argument("--batches", type=int, nargs="+", default=[1, 36, 144] if on_gpu else [8])
    parser.add_argument("--tokens", type=int, default=1000, help="the mean length of an input")
    parser.add_argument("--pairs", type=int, default=18)
    parser.add_argument("--stock-pairs", type=int, default=2, help="timed one at a time")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS[:2])


def measure(options: argparse.Namespace) -> dict[str, Any]:
    found: dict[str, Any] = {}
    if "plain" in options.parts:
        found |= _plain(options.batches, options.tokens)
    if "co-decoding" in options.parts:
        found["co-decoding"] = _together(options.pairs, options.stock_pairs, options.tokens)
    ratios = [case["ratio"] for case in found.values()]
    if "ctranslate2" in options.parts:
        found["ctranslate2 int8 on BART-base"] = _ctranslate2(options.batches[0])
    worst = min(ratios or (case["ratio"] for case in found.values()))
    return {"ratio": worst, "hardware": str(detect()), **found}


def ours(name: str, models: dict[str, Any], **settings: Any) -> Callable[[Sequence[Any]], object]:
    kind: Any = find_system(name)
    system = kind(kind.settings_type(**DECODING, **settings))
    system.serve(models)
    return lambda inputs: list(system.summarize(inputs))


def _plain(batches: Sequence[int], tokens: int) -> dict[str, Any]:
    led = ours("led", {"summary": networks.led_base()})
    theirs = partial(stock.generate, networks.for_stock_decoding(networks.led_base()))
    return {
        f"batch {size}": _compare(led, theirs, partial(_inputs, size, tokens, 1))
        for size in batches
    }


def _together(pairs: int, stock_pairs: int, tokens: int) -> dict[str, Any]:
    models = {
        "contrastive": networks.led_base(),
        "common": networks.led_base(Addition.ENTITY_TYPES),
    }
    cocosum = ours("cocosum", models, delta=0.2, gamma=0.4)
    both = [networks.for_stock_decoding(networks.led_base()) for _ in models]

    def inputs(count: int) -> Callable[[Random], list[Any]]:
        return partial(_inputs, count, tokens, 2)

    return _compare(cocosum, partial(stock.codecode, *both), inputs(pairs), inputs(stock_pairs))


def _ctranslate2(size: int) -> dict[str, Any]:
    from perf.peers.ctranslate2 import translator

    bart = ours("seq2seq", {"summary": networks.bart_base()})
    # BART reads at most 1,024 tokens.
    return _compare(bart, translator(networks.bart_base()), partial(_inputs, size, 730, 1))


def _inputs(count: int, tokens: int, entities: int, random: Random) -> list[Any]:
    lengths = zip(*(networks.mixed(random, count, tokens) for _ in range(entities)), strict=True)
    # A review is longer than a QA pair.
    each = 100 if entities == 2 else 50
    return [tuple(networks.passages(random, n, each) for n in own) for own in lengths]


def _compare(
    our_way: Callable[..., object],
    their_way: Callable[..., object],
    inputs: Callable[[Random], list[Any]],
    their_inputs: Callable[[Random], list[Any]] | None = None,
) -> dict[str, Any]:
    found = {}
    for side, way, make in (
        ("ours", our_way, inputs),
        ("baseline", their_way, their_inputs or inputs),
    ):
        first, timed = make(Random(0)), make(Random(1))
        # A CPU has nothing to warm up that one input does not, and each takes seconds.
        found[f"{side} warm-up s"] = seconds(way, first if torch.cuda.is_available() else first[:1])
        found[f"{side} per s"] = len(timed) / seconds(way, timed)
    return {"ratio": found["ours per s"] / found["baseline per s"], **found}
