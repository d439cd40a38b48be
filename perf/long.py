"""One long input, trained on and decoded, beside stock transformers. Memory is each one's peak."""

import argparse
from functools import partial
from random import Random
from typing import Any

from modeling.networks.hardware import detect
from perf import decode, networks, stock, train
from perf.apart import Figures

_WARM_UP_TOKENS = 200


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--tokens", type=int, nargs="+", default=[4096, 16384])


def measure(options: argparse.Namespace) -> dict[str, Any]:
    found = {}
    for tokens in options.tokens:
        found[f"train {tokens}"] = train.beside(train.updates, [_WARM_UP_TOKENS, tokens], 1)
        found[f"decode {tokens}"] = train.beside(summary, tokens)
    ratio = min(case["ratio"] for case in found.values() if "ratio" in case)
    return {"ratio": ratio, "hardware": str(detect()), **found}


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
