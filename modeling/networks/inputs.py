"""From texts to tokens, and from tokens to padded batches."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain
from typing import Any

import numpy as np
import torch
from torch import Tensor

# A CPU compiles kernels for each new shape, so lengths are rounded up to this.
_ROUNDING = 16


@dataclass(frozen=True, slots=True)
class Encoded:
    tokens: list[int]
    starts: list[int]  # of its passages
    first_entity: int  # how many of the tokens are that entity's
    tokens_cut: int = 0

    def __len__(self) -> int:
        return len(self.tokens)


def limits(config: Any) -> tuple[int, int]:
    """Return the most tokens that a model can read, and that it can write."""
    if config.model_type == "led":
        return config.max_encoder_position_embeddings, config.max_decoder_position_embeddings
    if config.model_type == "t5":
        return 2048, 1024  # It has none of its own, but its attention grows with their square.
    return config.max_position_embeddings, config.max_position_embeddings


class Reader:
    def __init__(
        self, tokenizer: Any, config: Any, max_input_tokens: int, later_start: str = "<s>"
    ) -> None:
        self._tokenizer, self._wraps_each = tokenizer, config.model_type == "led"
        longest_input, self.longest_summary = limits(config)
        self._limit = min(max_input_tokens, longest_input)
        *self.opening, self.end = tokenizer("").input_ids  # T5 and PEGASUS have no start token
        self._later_start = tokenizer.convert_tokens_to_ids(later_start)

    def input(self, entities: Sequence[Sequence[str]], prompt: str = "") -> Encoded:
        """Join the entities' passages. Too long an input loses the end of each entity."""
        groups = [list(own) if self._wraps_each and own else [" ".join(own)] for own in entities]
        groups[0][0] = prompt + groups[0][0]
        whole = [self._wrapped(group) for group in groups]
        lengths = [sum(map(len, passages)) for passages in whole]
        kept = [*map(self._fitted, whole, _shares(lengths, self._limit))]
        passages = list(chain(*kept))
        for passage in passages[1:] if self._wraps_each else ():
            passage[0] = self._later_start
        *starts, length = accumulate(map(len, passages), initial=0)
        first_entity = sum(map(len, kept[0]))
        return Encoded(list(chain(*passages)), starts, first_entity, sum(lengths) - length)

    def target(self, text: str) -> list[int]:
        """A cut target has no end token, so that it does not teach stopping in mid-sentence."""
        return self._wrapped([text])[0][: self.longest_summary]

    def count(self, texts: Sequence[str]) -> list[int]:
        return [len(tokens) for tokens in self._plain(texts)]

    def text(self, tokens: Sequence[int]) -> str:
        return self._tokenizer.decode(tokens, skip_special_tokens=True).strip()

    def _plain(self, texts: Sequence[str]) -> list[list[int]]:
        if not texts:
            return []
        # A review that says "</s>" stays text.
        options = {"add_special_tokens": False, "split_special_tokens": True, "verbose": False}
        return self._tokenizer([" ".join(text.split()) for text in texts], **options).input_ids

    def _wrapped(self, texts: Sequence[str]) -> list[list[int]]:
        return [[*self.opening, *tokens, self.end] for tokens in self._plain(texts)]

    def _fitted(self, passages: list[list[int]], room: int) -> list[list[int]]:
        kept = []
        for passage in passages:
            if len(passage) > room:
                if room > len(self.opening) + 1:
                    kept.append([*passage[: room - 1], self.end])
                break
            kept.append(passage)
            room -= len(passage)
        return kept


def _shares(lengths: Sequence[int], room: int) -> list[int]:
    """Share the room equally, passing on what a short entity leaves."""
    shares = [0] * len(lengths)
    for served, entity in enumerate(sorted(range(len(lengths)), key=lengths.__getitem__)):
        shares[entity] = min(lengths[entity], room // (len(lengths) - served))
        room -= shares[entity]
    return shares


@dataclass(frozen=True)
class Batch:
    """B inputs, padded to L tokens and G passages."""

    tokens: Tensor  # (B, L)
    is_token: Tensor  # (B, L)
    entities: Tensor  # (B, L): 0 or 1
    starts: Tensor  # (B, G)
    is_passage: Tensor  # (B, G)
    is_start: Tensor  # (B, L)
    passages: tuple[Tensor, Tensor]  # where `is_passage` holds, found without waiting for a GPU

    @classmethod
    def of(cls, inputs: Sequence[Encoded], device: torch.device) -> "Batch":
        tokens = padded([each.tokens for each in inputs], -1, _ROUNDING)
        starts = padded([each.starts for each in inputs], -1)
        rows, columns = (starts >= 0).nonzero(as_tuple=True)
        is_start = torch.zeros_like(tokens, dtype=torch.bool)
        is_start[rows, starts[rows, columns]] = True
        boundaries = torch.tensor([[each.first_entity] for each in inputs])
        return cls(
            tokens=tokens.clamp(min=0).to(device),
            is_token=(tokens >= 0).to(device),
            entities=(torch.arange(tokens.shape[1]) >= boundaries).long().to(device),
            starts=starts.clamp(min=0).to(device),
            is_passage=(starts >= 0).to(device),
            is_start=is_start.to(device),
            passages=(rows.to(device), columns.to(device)),
        )

    @property
    def owners(self) -> Tensor:
        """(B, L): the number of each token's passage."""
        return self.is_start.cumsum(1) - 1


def padded(rows: Sequence[Sequence[int]], filler: int, rounding: int = 1) -> Tensor:
    table = np.full((len(rows), -(-max(map(len, rows)) // rounding) * rounding), filler, np.int64)
    for line, row in zip(table, rows, strict=True):
        line[: len(row)] = row
    return torch.from_numpy(table)


def batches(lengths: Sequence[int], tokens: int) -> Iterator[list[int]]:
    """Like lengths go together, to spare padding. The longest are first, to fail early."""
    order = sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True)
    start = 0
    while start < len(order):
        size = max(tokens // lengths[order[start]], 1)
        yield order[start : start + size]
        start += size
