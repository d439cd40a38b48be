"""One long input, trained on and decoded. Stock transformers is timed at the longest length.

On a CPU, stock trains with gradient checkpointing. Memory is each process's peak.
"""

import argparse
from functools import partial
from random import Random
from typing import Any

from modeling.networks.hardware import detect
from perf import decode, networks, stock, train
from perf.apart import Figures, apart, beside

_WARM_UP_TOKENS = 200


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--tokens", type=int, nargs="+", default=[4096, 8192, 16384])


def measure(options: argparse.Namespace) -> dict[str, Any]:
    found: dict[str, Any] = {}
    *shorter, longest = sorted(options.tokens)
    for name, work in ("train", update), ("decode", summary):
        found |= {f"{name} {tokens}": apart(work, "ours", tokens) for tokens in shorter}
        sides = (apart(work, side, longest) for side in ("ours", "stock"))
        found[f"{name} {longest}"] = beside(*sides)
        print(found)  # to standard error, since stock takes minutes
    ratio = min(case["ratio"] for case in found.values() if "ratio" in case)
    return {"ratio": ratio, "hardware": str(detect()), **found}


def update(side: str, tokens: int) -> Figures:
    is_cpu = detect().device.type == "cpu"
    return train.updates(side, [_WARM_UP_TOKENS, tokens], 1, is_long=is_cpu)


def summary(side: str, tokens: int) -> Figures:
    if side == "ours":
        write = decode.ours("led", {"summary": networks.led_base()})
    else:
        write = partial(stock.generate, networks.for_stock_decoding(networks.led_base()))
    first, timed = (
        networks.seconds(write, [(networks.passages(Random(0), length),)])
        for length in (_WARM_UP_TOKENS, tokens)
    )
    return {"warm-up s": first, "per s": 1 / timed}
