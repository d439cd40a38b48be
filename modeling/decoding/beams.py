"""Beam search. With the plain rule it gives the tokens that transformers' `generate` gives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import partial

import torch
from torch import Tensor

from modeling.decoding.rules import Rule
from modeling.decoding.sources import Source
from modeling.networks.hardware import Hardware

NEVER = -torch.inf
# Asking whether all are done makes the host wait for a GPU.
_STEPS_BETWEEN_CHECKS = 4


@dataclass(frozen=True)
class Search:
    """Lengths count the start token, as `generate` does."""

    start: int
    end: int
    first: int | None = None  # forced after the start
    beams: int = 4
    min_tokens: int = 0
    max_tokens: int = 128
    length_penalty: float = 1.0
    no_repeat: int = 0
    stops_early: bool = True  # once there are as many finished summaries as beams


@dataclass(frozen=True)
class _Beams:
    """N inputs, K beams and T tokens. Steps change these in place."""

    numbers: Tensor  # (N,) of the inputs, as the caller gave them
    tokens: Tensor  # (N, K, T)
    scores: Tensor  # (N, K)
    parents: Tensor  # (N, K)
    finished_scores: Tensor  # (N, K), best first
    best: Tensor  # (N, T)
    is_done: Tensor  # (N,)

    @classmethod
    def at_start(cls, count: int, how: Search, device: torch.device) -> "_Beams":
        tokens = torch.full((count, how.beams, how.max_tokens), how.end, device=device)
        tokens[..., 0] = how.start
        nothing = torch.full((count, how.beams), NEVER, device=device)
        scores = nothing.clone()
        scores[:, 0] = 0  # The beams are all alike, so only one may branch.
        numbers, parents = torch.arange(count, device=device), torch.zeros_like(tokens[..., 0])
        return cls(numbers, tokens, scores, parents, nothing, tokens[:, 0].clone(), numbers < 0)

    def only(self, kept: Tensor) -> "_Beams":
        return _Beams(*(getattr(self, field.name)[kept] for field in fields(self)))


def search(
    sources: Sequence[Source], rule: Rule, count: int, how: Search, hardware: Hardware
) -> list[list[int]]:
    """Return the best tokens for each of `count` inputs, between the start and the end token."""
    beams = _Beams.at_start(count, how, hardware.device)
    results, kept = beams.best.clone(), None
    step = torch.zeros(1, dtype=torch.long, device=hardware.device)
    for taken in range(0, how.max_tokens - 1, hardware.stride):
        steps = min(hardware.stride, how.max_tokens - 1 - taken)
        for source in sources:
            source.prepare(kept, taken + hardware.stride)
        advance = partial(_advance, beams, sources, rule, how, step)
        _repeat(advance, steps, beams.is_done)
        results[beams.numbers] = beams.best
        going = (~beams.is_done).nonzero()[:, 0]
        if not len(going):
            break
        # Dropping inputs copies the memory of the rest, so it waits until that pays.
        kept = going if len(going) <= 0.8 * len(beams.is_done) else None
        beams = beams if kept is None else beams.only(kept)
    return [row[1 : row.index(how.end, 1)] for row in results.tolist()]


def _repeat(advance: Callable[[], None], steps: int, is_done: Tensor) -> None:
    advance()  # Also the warm-up that recording needs.
    again = recorded(advance, is_done.device) if steps > 1 else advance
    for number in range(1, steps):
        if number % _STEPS_BETWEEN_CHECKS == 0 and is_done.all():
            return
        again()


def recorded(function: Callable[[], None], device: torch.device) -> Callable[[], None]:
    """A step is hundreds of small kernels. As a CUDA graph, it is one launch."""
    if device.type != "cuda":
        return function
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        function()
    return graph.replay


def _advance(
    beams: _Beams, sources: Sequence[Source], rule: Rule, how: Search, step: Tensor
) -> None:
    last, length = beams.tokens.index_select(2, step)[..., 0], step + 1
    log_ps = [log_p for source in sources for log_p in source.next(last, beams.parents, step)]
    log_p = rule(log_ps, partial(_allow, beams.tokens, length, how))

    # At most K candidates end here, so the best 2K always leave K to go on with.
    gains, words = log_p.topk(min(2 * how.beams, log_p.shape[2]))
    gains, words = _forced(gains, words, how.end, length == how.max_tokens - 1)
    if how.first is not None:
        gains, words = _forced(gains, words, how.first, length == 1)
    scores, picks = (beams.scores[..., None] + gains).flatten(1).topk(2 * how.beams)
    parents, words = picks // gains.shape[2], words.flatten(1).gather(1, picks)
    tokens = _pick(beams.tokens, parents).index_copy_(2, length, words[..., None])

    ends, penalty = words == how.end, length**how.length_penalty
    _finish(beams, tokens, (scores / penalty).masked_fill(~ends | beams.is_done[:, None], NEVER))
    scores, going = scores.masked_fill(ends, NEVER).topk(how.beams)
    beams.scores.copy_(scores)
    beams.tokens.copy_(_pick(tokens, going))
    beams.parents.copy_(parents.gather(1, going))

    worst = beams.finished_scores[:, -1]
    beams.is_done.logical_or_(scores[:, 0] / penalty <= worst)
    if how.stops_early:
        beams.is_done.logical_or_(worst > NEVER)
    step.add_(1)


def _finish(beams: _Beams, tokens: Tensor, scores: Tensor) -> None:
    """Only an end among the best K candidates counts."""
    width = beams.scores.shape[1]
    top, which = scores[:, :width].max(1, keepdim=True)
    is_better = top > beams.finished_scores[:, :1]
    beams.best.copy_(torch.where(is_better, _pick(tokens, which)[:, 0], beams.best))
    merged = torch.cat([beams.finished_scores, scores[:, :width]], dim=1)
    beams.finished_scores.copy_(merged.topk(width).values)


def _allow(tokens: Tensor, length: Tensor, how: Search, log_p: Tensor) -> Tensor:
    """Rule out an end that is too early, and each token that would complete a repeat."""
    log_p[..., how.end].masked_fill_(length < how.min_tokens, NEVER)
    size = how.no_repeat
    if not 0 < size <= how.max_tokens:
        return log_p
    places = torch.arange(how.max_tokens, device=tokens.device)
    runs = tokens.unfold(2, size, 1)  # (N, K, T - size + 1, size)
    ending = tokens.index_select(2, (length - size + 1 + places[: size - 1]).clamp(min=0))
    repeats = (runs[..., :-1] == ending[:, :, None]).all(3) & (places[size - 1 :] < length)
    return log_p.scatter_add_(2, runs[..., -1], torch.where(repeats, NEVER, 0.0))


def _forced(gains: Tensor, words: Tensor, word: int, when: Tensor) -> tuple[Tensor, Tensor]:
    certain = torch.full_like(gains, NEVER)
    certain[..., 0].fill_(0)
    return torch.where(when, certain, gains), words.masked_fill(when, word)


def _pick(tokens: Tensor, beams: Tensor) -> Tensor:
    return tokens.gather(1, beams[..., None].expand(-1, -1, tokens.shape[2]))
