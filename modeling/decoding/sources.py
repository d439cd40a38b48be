"""A network as a source of next-token distributions for a beam search."""

from collections.abc import Sequence
from typing import Protocol

import torch
import torch.nn.functional as F
from torch import Tensor

from modeling.networks.attention import UNSEEN, as_bias
from modeling.networks.inputs import Batch, Encoded, batches
from modeling.networks.network import Encoding, Memory, Network


class Source(Protocol):
    def prepare(self, kept: Tensor | None, steps: int) -> None:
        """Make room for `steps` in all, and drop the inputs whose numbers are not in `kept`."""

    def next(self, tokens: Tensor, parents: Tensor, step: Tensor) -> Sequence[Tensor]:
        """Extend beam `parents[n, k]` of input n by `tokens[n, k]`, and return log-probabilities.

        Between two calls of `prepare`, this may be replayed as a CUDA graph: so it changes its
        state only in place, and never reads a tensor's value.
        """


def encode(network: Network, inputs: Sequence[Encoded], tokens: int) -> list[Encoding]:
    """Encode in passes of at most so many tokens. Each result holds one input, without padding."""
    hardware, found = network.hardware, {}
    for chosen in batches([len(each) for each in inputs], min(tokens, hardware.pass_tokens)):
        whole = network.encode(Batch.of([inputs[n] for n in chosen], hardware.device))
        states, logits = [level.to(hardware.dtype) for level in whole.states], whole.seed_logits
        for row, n in enumerate(chosen):
            lengths = len(inputs[n]), len(inputs[n].starts)
            found[n] = Encoding(
                [level[row, :length] for level, length in zip(states, lengths, strict=False)],
                [bias[row, :length] for bias, length in zip(whole.biases, lengths, strict=False)],
                None if logits is None else logits[row, : lengths[1]],
            )
    return [found[n] for n in range(len(inputs))]


class Reading:
    """One network that writes each summary while it reads one or more inputs, its views.

    An input's keys and values are stored once, and its beams are its queries. The beams' own keys
    are appended to one cache and never moved: a mask says which of them are a beam's ancestors.
    """

    def __init__(self, network: Network, views: Sequence[Sequence[Encoding]], beams: int) -> None:
        self._network, self._views, self._beams = network, len(views[0]), beams
        self._memories = network.memorize(_stacked([view for own in views for view in own]))
        device = network.hardware.device
        self._own = torch.arange(beams, device=device)
        self._ancestors = torch.zeros(len(views), beams, 0, dtype=torch.bool, device=device)
        self._cache = [[part[:, :, :0] for part in layer] for layer in self._memories[0].layers]

    def prepare(self, kept: Tensor | None, steps: int) -> None:
        def keep(rows: Tensor) -> Tensor:
            return (
                rows if kept is None else rows.unflatten(0, (-1, self._views))[kept].flatten(0, 1)
            )

        extra = steps * self._beams - self._ancestors.shape[2]
        ancestors = self._ancestors if kept is None else self._ancestors[kept]
        self._ancestors = F.pad(ancestors, (0, extra))
        self._cache = [[F.pad(keep(part), (0, 0, 0, extra)) for part in kv] for kv in self._cache]
        self._memories = [
            Memory([tuple(map(keep, layer)) for layer in memory.layers], keep(memory.bias))
            for memory in self._memories
        ]
        self._slots = torch.arange(steps * self._beams, device=self._own.device)
        self._slot_steps = (self._slots // self._beams)[None]

    def next(self, tokens: Tensor, parents: Tensor, step: Tensor) -> Sequence[Tensor]:
        network, new_slots = self._network, step * self._beams + self._own
        inherited = self._ancestors.gather(1, parents[..., None].expand_as(self._ancestors))
        self._ancestors.copy_(inherited | (self._slots == new_slots[:, None]))

        def recall(layer: int, k: Tensor, v: Tensor) -> tuple[Tensor, Tensor]:
            keys, values = self._cache[layer]
            return keys.index_copy_(2, new_slots, k), values.index_copy_(2, new_slots, v)

        position = step.view(1, 1)
        bias = as_bias(self._for_each_view(self._ancestors), network.hardware.dtype)
        bias = network.decoder.biased(bias, position, self._slot_steps)
        x = network.decode(self._for_each_view(tokens), position, bias, self._memories, recall)
        log_p = network.head(x).log_softmax(-1, dtype=torch.float32)
        return log_p.unflatten(0, (-1, self._views)).unbind(1)

    def _for_each_view(self, rows: Tensor) -> Tensor:
        return rows[:, None].expand(-1, self._views, *rows.shape[1:]).flatten(0, 1)


def _stacked(encodings: Sequence[Encoding]) -> Encoding:
    def pad(rows: Sequence[Tensor], filler: float = 0) -> Tensor:
        # To a multiple of 16, or a GPU would copy the mask at every call.
        length = -(-max(map(len, rows)) // 16) * 16
        longer = [*rows, rows[0].new_zeros(length, *rows[0].shape[1:])]
        return torch.nn.utils.rnn.pad_sequence(longer, True, filler)[:-1]

    states = zip(*(each.states for each in encodings), strict=True)
    biases = zip(*(each.biases for each in encodings), strict=True)
    return Encoding([*map(pad, states)], [pad(level, UNSEEN) for level in biases])
