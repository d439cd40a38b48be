"""Attention, plain and in LED's pattern. Heads are (B, H, length, D) throughout."""

from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor

from modeling.networks.hardware import Hardware
from modeling.networks.inputs import Batch

# Past this many scores, not storing them matters more than speed.
_MOST_STORED_SCORES = 2**24
UNSEEN = -1e9


def as_bias(is_seen: Tensor, dtype: torch.dtype) -> Tensor:
    """(B, queries, keys) -> (B, 1, queries, keys), to be added to the scores."""
    return torch.zeros_like(is_seen, dtype=dtype).masked_fill_(~is_seen, UNSEEN).unsqueeze(1)


def attend(q: Tensor, k: Tensor, v: Tensor, bias: Tensor, scale: float) -> Tensor:
    is_small = q.shape[:-1].numel() * k.shape[2] <= _MOST_STORED_SCORES
    if q.is_cpu and q.dtype == torch.bfloat16 and is_small:
        # The CPU's fused kernel gains nothing from bfloat16, and takes twice as long as this.
        return ((q * scale) @ k.mT).add_(bias).softmax(-1) @ v
    return F.scaled_dot_product_attention(q, k, v, bias, scale=scale)


@dataclass(frozen=True)
class _Block:
    neighbours: slice  # of the blocks that hold its window
    bias: Tensor


class Windows:
    """Each token sees `reach` tokens to either side, and every passage's start token.

    Queries go in blocks, so that time and memory grow with the length, not with its square.
    """

    def __init__(self, batch: Batch, reach: int, hardware: Hardware) -> None:
        self._size = hardware.block
        self._starts = batch.starts[:, None, :, None]
        places = torch.arange(batch.tokens.shape[1], device=hardware.device).split(self._size)
        # A start token is seen once: as a global key, not in the window too.
        is_local = (batch.is_token & ~batch.is_start).split(self._size, dim=1)
        span = -(-reach // self._size)
        self._blocks = []
        for number, queries in enumerate(places):
            near = slice(max(number - span, 0), number + span + 1)
            in_window = (queries[:, None] - torch.cat(places[near])).abs() <= reach
            sees_local = in_window & torch.cat(is_local[near], dim=1)[:, None]
            sees_global = batch.is_passage[:, None].expand(-1, len(queries), -1)
            is_seen = torch.cat([sees_local, sees_global], dim=2)
            self._blocks.append(_Block(near, as_bias(is_seen, hardware.dtype)))

    def attend(self, q: Tensor, k: Tensor, v: Tensor, scale: float) -> Tensor:
        starts = self._starts.expand(-1, k.shape[1], -1, k.shape[3])
        global_k, global_v = k.gather(2, starts), v.gather(2, starts)
        # Split, not sliced: the gradient of each slice would be as large as the whole.
        qs, ks, vs = (each.split(self._size, dim=2) for each in (q, k, v))
        outputs = []
        for queries, block in zip(qs, self._blocks, strict=True):
            keys = torch.cat([*ks[block.neighbours], global_k], dim=2)
            values = torch.cat([*vs[block.neighbours], global_v], dim=2)
            outputs.append(attend(queries, keys, values, block.bias, scale).transpose(1, 2))
        return torch.cat(outputs, dim=1).transpose(1, 2)
