"""Training beside stock transformers: LED-base shapes, the same batches, precision and optimizer.

Inputs are of mixed length, and targets have 128 tokens. The first update is reported apart.
"""

import argparse
from collections.abc import Callable, Sequence
from functools import partial
from random import Random
from typing import Any

import torch

from modeling.networks.hardware import detect
from modeling.training.losses import Objective, Sample
from modeling.training.updating import Updater
from perf import networks, stock
from perf.apart import Figures, apart, beside


def add_arguments(parser: argparse.ArgumentParser) -> None:
    on_gpu = torch.cuda.is_available()
    parser.add_argument("--tokens", type=int, nargs="+", default=[1000, 1800])
    parser.add_argument("--batch", type=int, default=8 if on_gpu else 2)
    parser.add_argument("--steps", type=int, default=30 if on_gpu else 4)


def measure(options: argparse.Namespace) -> dict[str, Any]:
    found = {}
    for tokens in options.tokens:
        first = networks.mixed(Random(0), options.batch, tokens)
        lengths = first + networks.mixed(Random(1), options.batch * options.steps, tokens)
        sides = (apart(updates, side, lengths, options.batch) for side in ("ours", "stock"))
        found[f"{tokens} tokens"] = beside(*sides)
    ratio = min(case["ratio"] for case in found.values())
    return {"ratio": ratio, "hardware": str(detect()), **found}


def updates(side: str, lengths: Sequence[int], size: int, *, is_long: bool = False) -> Figures:
    """Time batches of inputs of these lengths. The first batch is the warm-up."""
    hardware, random = detect(), Random(0)
    weights = networks.led_base().to(hardware.device)
    reader, samples = stock.reader(weights), []
    for tokens in lengths:
        target = reader.target(networks.words(random, networks.SUMMARY_TOKENS - 2))
        samples.append(Sample(reader.input([networks.passages(random, tokens)]), [target]))
    update: Callable[..., object]
    if side == "ours":
        update = partial(Updater(weights, Objective(), hardware).update, rate=1e-5)
    else:
        if is_long:  # Without this, 16,384 tokens do not fit in 23 GiB.
            weights.model.gradient_checkpointing_enable()
        update = stock.trainer(weights)
    first, *rest = (
        networks.seconds(update, samples[start : start + size])
        for start in range(0, len(samples), size)
    )
    return {"warm-up s": first, "per s": len(rest) * size / sum(rest)}
