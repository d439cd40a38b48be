"""Where a network computes, in what precision, and how much at a time."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import torch

from modeling.errors import InputError

T = TypeVar("T")


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    dtype: torch.dtype  # of matrix products; sums and norms stay in float32
    pass_tokens: int  # in one pass of the encoder. A longer input goes alone
    search_tokens: int  # that one beam search attends to
    block: int  # queries in one call of windowed attention
    stride: int  # decoding steps between changes of shape
    read_ahead: int  # examples that are sorted into batches together

    def __str__(self) -> str:
        if self.device.type == "cuda":
            where = torch.cuda.get_device_name(self.device)
        else:
            where = f"{torch.get_num_threads()}-thread CPU"
        return f"{where}, {str(self.dtype).removeprefix('torch.')}"


def detect(precision: str = "auto") -> Hardware:
    kind = "cuda" if torch.cuda.is_available() else "cpu"
    dtype = torch.bfloat16 if precision == "auto" and has_bfloat16(kind) else torch.float32
    if kind == "cuda":
        # cuDNN makes a plan for each new shape, and ours change with every batch.
        torch.backends.cuda.enable_cudnn_sdp(False)
        device = torch.device("cuda", torch.cuda.current_device())
        return Hardware(device, dtype, 32_768, 262_144, block=2048, stride=128, read_ahead=1024)
    return Hardware(torch.device("cpu"), dtype, 1024, 32_768, block=256, stride=16, read_ahead=32)


def has_bfloat16(device: str) -> bool:
    """Where the hardware lacks it, it is slower than float32."""
    if device == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


class Budget:
    """How many tokens go into one batch. It halves whenever memory runs out."""

    def __init__(self, tokens: int, log: Callable[[str], None] = lambda _: None) -> None:
        self.tokens, self._log = tokens, log

    def spend(self, work: Callable[[int], T], *, longest: int, total: int) -> T:
        """Call `work(tokens)`, which must start afresh each time, until its batches fit."""
        while True:
            try:
                return work(self.tokens)
            except RuntimeError as error:
                if not _is_out_of_memory(error):
                    raise
            # Outside the handler, whose traceback holds the tensors.
            torch.cuda.empty_cache()
            if min(self.tokens, total) <= longest:
                raise InputError(
                    f"There is too little memory for one input of {longest:,} tokens. "
                    "Lower the longest input (max_input_tokens), or use a smaller model."
                )
            self.tokens = max(min(self.tokens, total) // 2, longest)
            self._log(f"Out of memory. Going on with {self.tokens:,} tokens at a time.")


def _is_out_of_memory(error: RuntimeError) -> bool:
    # The CPU's allocator raises a plain RuntimeError.
    return isinstance(error, torch.OutOfMemoryError) or "DefaultCPUAllocator" in str(error)
