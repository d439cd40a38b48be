"""The parts that BART, LED, PEGASUS and T5 have in common. States are (B, length, width)."""

from collections.abc import Callable
from dataclasses import dataclass

import torch.nn.functional as F
from torch import Tensor

from modeling.networks.attention import attend
from modeling.networks.linear import Linear

Function = Callable[[Tensor], Tensor]


def unchanged(x: Tensor) -> Tensor:
    return x


@dataclass(frozen=True)
class Attention:
    heads: int
    scale: float
    norm: Function
    out: Linear
    own: Linear  # queries, keys and values; only queries where `other` is given
    other: Linear | None = None  # keys and values of the states attended to

    def split_own(self, x: Tensor) -> tuple[Tensor, ...]:
        return self._heads(self.own(x), 1 if self.other else 3)

    def split_other(self, states: Tensor) -> tuple[Tensor, ...]:
        assert self.other
        return self._heads(self.other(states), 2)

    def read(self, x: Tensor, k: Tensor, v: Tensor, bias: Tensor) -> Tensor:
        (q,) = self.split_own(x)
        return joined(attend(q, k, v, bias, self.scale))

    def _heads(self, x: Tensor, parts: int) -> tuple[Tensor, ...]:
        split = x.unflatten(-1, (parts, self.heads, -1)).unbind(2)
        return tuple(part.transpose(1, 2) for part in split)


def joined(heads: Tensor) -> Tensor:
    return heads.transpose(1, 2).flatten(2)


@dataclass(frozen=True)
class FeedForward:
    norm: Function
    up: Linear
    activation: Function
    down: Linear
    is_gated: bool = False

    def __call__(self, x: Tensor) -> Tensor:
        if not self.is_gated:
            return self.down(self.activation(self.up(x)))
        gate, value = self.up(x).chunk(2, dim=-1)
        return self.down(self.activation(gate) * value)


@dataclass(frozen=True)
class Layer:
    attention: Attention
    feed_forward: FeedForward
    cross: Attention | None = None  # in a decoder
    from_starts: Attention | None = None  # in LED's encoder: what start tokens attend with
    reach: int = 0  # of its window, to either side


@dataclass(frozen=True)
class Stack:
    """An encoder or a decoder."""

    layers: list[Layer]
    words: Function
    positions: Function | None = None
    position_bias: Function | None = None  # T5's: key minus query position -> (..., heads)
    first_norm: Function = unchanged
    last_norm: Function = unchanged
    norms_first: bool = False
    dropout: float = 0.0

    def enter(self, x: Tensor, positions: Tensor) -> Tensor:
        if self.positions:
            x = x + self.positions(positions)
        return self._dropped(self.first_norm(x))

    def biased(self, bias: Tensor, queries: Tensor, keys: Tensor) -> Tensor:
        """Add what the model makes of distances, for positions shaped (B or 1, length)."""
        if not self.position_bias:
            return bias
        learnt = self.position_bias(keys[:, None, :] - queries[:, :, None]).permute(0, 3, 1, 2)
        return (bias + learnt.to(bias.dtype)).contiguous()

    def residual(self, x: Tensor, norm: Function, function: Function) -> Tensor:
        if self.norms_first:
            return x + self._dropped(function(norm(x)))
        return norm(x + self._dropped(function(x)))

    def _dropped(self, x: Tensor) -> Tensor:
        return F.dropout(x, self.dropout) if self.dropout else x
