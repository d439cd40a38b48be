"""Writing summaries in batches that fit the memory."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import torch

from modeling.decoding import rules
from modeling.decoding.beams import Search, search
from modeling.decoding.sources import Reading, encode
from modeling.networks.hardware import Budget
from modeling.networks.inputs import Encoded, batches
from modeling.networks.network import Encoding, Network

T = TypeVar("T")

# A beam's distribution and cache take about as much memory as this many tokens of input.
_TOKENS_A_BEAM = 32


@dataclass(frozen=True)
class Written:
    tokens: list[int]
    seed_chances: tuple[float, ...] = ()


def write(
    network: Network, inputs: Sequence[Encoded], how: Search, budget: Budget
) -> list[Written]:
    """Plain decoding."""

    def write_batch(chosen: list[int]) -> list[Written]:
        encodings = encode(network, [inputs[n] for n in chosen], budget.tokens)
        source = Reading(network, [[each] for each in encodings], how.beams)
        found = search([source], rules.plain, len(chosen), how, network.hardware)
        return [*map(Written, found, map(_seed_chances, encodings))]

    return in_batches(write_batch, [cost(len(each), how) for each in inputs], budget)


def cost(input_tokens: int, how: Search) -> int:
    return input_tokens + how.beams * _TOKENS_A_BEAM


def in_batches(
    work: Callable[[list[int]], list[T]], costs: Sequence[int], budget: Budget
) -> list[T]:
    """Call `work` with the numbers of each batch's inputs, and put its results in their order."""
    results: dict[int, T] = {}

    def finish(tokens: int) -> None:
        left = [n for n in range(len(costs)) if n not in results]
        for places in batches([costs[n] for n in left], tokens):
            chosen = [left[place] for place in places]
            results.update(zip(chosen, work(chosen), strict=True))

    if costs:
        with torch.inference_mode():
            budget.spend(finish, longest=max(costs), total=max(costs) * len(costs))
    return [results[n] for n in range(len(costs))]


def _seed_chances(encoding: Encoding) -> tuple[float, ...]:
    logits = encoding.seed_logits
    return () if logits is None else tuple(logits.sigmoid().tolist())
