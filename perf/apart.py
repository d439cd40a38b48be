"""Timing one side in a process of its own, so that its peak memory is its own."""

import resource
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any

import psutil
import torch

from modeling.networks.hardware import is_out_of_memory

Figures = dict[str, Any]


def apart(work: Callable[..., Figures], *arguments: Any) -> Figures | None:
    """Add "peak GiB" to what `work` returns. Return None if it runs out of memory."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_measured, work, *arguments).result()


def _measured(work: Callable[..., Figures], *arguments: Any) -> Figures | None:
    if not torch.cuda.is_available():  # An error is better than the kernel's choice of a victim.
        resource.setrlimit(resource.RLIMIT_DATA, (psutil.virtual_memory().available,) * 2)
    try:
        figures = work(*arguments)
    except RuntimeError as error:
        if is_out_of_memory(error):
            return None
        raise
    if torch.cuda.is_available():
        return figures | {"peak GiB": torch.cuda.max_memory_allocated() / 2**30}
    return figures | {"peak GiB": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20}
