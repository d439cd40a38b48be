"""Timing one side in a process of its own, so that its peak memory is its own."""

import resource
from collections.abc import Callable
from multiprocessing import get_context
from typing import Any

import torch

Figures = dict[str, Any]


def apart(work: Callable[..., Figures], *arguments: Any) -> Figures:
    """Add "peak GiB" to what `work` returns."""
    with get_context("spawn").Pool(1) as pool:
        return pool.apply(_measured, (work, *arguments))


def beside(ours: Figures, stock: Figures) -> Figures:
    ratio, memory = ours["per s"] / stock["per s"], ours["peak GiB"] / stock["peak GiB"]
    return {"ratio": ratio, "share of memory": memory, "ours": ours, "stock": stock}


def _measured(work: Callable[..., Figures], *arguments: Any) -> Figures:
    figures = work(*arguments)
    if torch.cuda.is_available():
        return figures | {"peak GiB": torch.cuda.max_memory_allocated() / 2**30}
    return figures | {"peak GiB": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20}
