"""Rules that turn the sources' next-token distributions into the one that is searched.

A rule takes log-probabilities, each (inputs, beams, vocabulary), and `allow`, which rules out
repeats and early ends in place. Equations are those of Iso et al. (2022).
"""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor

Allow = Callable[[Tensor], Tensor]
Rule = Callable[[Sequence[Tensor], Allow], Tensor]


def plain(log_p: Sequence[Tensor], allow: Allow) -> Tensor:
    return allow(log_p[0])


def contrast(log_p: Sequence[Tensor], allow: Allow, *, delta: float, top_p: float) -> Tensor:
    """Equation 1: p_A (p_A / p_B) ** delta, over the nucleus of p_A."""
    log_a, log_ratio = _against(log_p, allow, top_p)
    return log_a.add_(log_ratio, alpha=delta).log_softmax(-1)


def contrast_by_sum(log_p: Sequence[Tensor], allow: Allow, *, delta: float, top_p: float) -> Tensor:
    """Table 7's mixture of experts: p_A + delta p_A / p_B."""
    log_a, log_ratio = _against(log_p, allow, top_p)
    log_ratio = log_ratio.masked_fill_(log_a.isneginf(), -torch.inf)
    return log_a.logaddexp(log_ratio + _log(delta)).log_softmax(-1)


def share(log_p: Sequence[Tensor], allow: Allow, *, gamma: float, top_p: float) -> Tensor:
    """Equation 2: p_common + gamma (p_A + p_B), each over its own nucleus."""
    ab, ba, *each = log_p
    total = nucleus(allow(ab.logaddexp(ba)), top_p).exp_()
    for log_entity in each:
        total.add_(nucleus(allow(log_entity), top_p).exp_(), alpha=gamma)
    return total.div_(total.sum(-1, keepdim=True)).log_()


def share_by_product(
    log_p: Sequence[Tensor], allow: Allow, *, gamma: float, top_p: float
) -> Tensor:
    """Table 7's product of experts: p_common (p_A p_B) ** gamma, over the nucleus of p_common."""
    ab, ba, *each = log_p
    return (nucleus(allow(ab.logaddexp(ba)), top_p) + gamma * sum(each)).log_softmax(-1)


def _against(log_p: Sequence[Tensor], allow: Allow, top_p: float) -> tuple[Tensor, Tensor]:
    """The counterpart is the other entity, or the common model's two orders, or absent."""
    own, *others = log_p
    if len(others) == 2:
        others = [others[0].logaddexp(others[1]) - _log(2)]
    # The counterpart is not cut, since that would divide by zero.
    log_ratio = own - (others[0] if others else own)
    return nucleus(allow(own), top_p), log_ratio


def nucleus(log_p: Tensor, top_p: float) -> Tensor:
    """Keep the likeliest tokens that together reach `top_p`, and any tied with the last of them."""
    if top_p >= 1:
        return log_p.log_softmax(-1)
    p = log_p.softmax(-1)
    # NumPy's sort uses vector instructions, and is many times faster than torch's on a CPU.
    rising = torch.from_numpy(np.sort(p.numpy())) if p.is_cpu else p.sort().values
    dropped = torch.searchsorted(
        rising.cumsum(-1), torch.full_like(p[..., :1], 1 - top_p), right=True
    )
    least = rising.gather(-1, dropped.clamp_(max=p.shape[-1] - 1))
    return log_p.masked_fill(p < least, -torch.inf).log_softmax(-1)


def _log(value: float) -> float:
    return float(np.log(value)) if value else -torch.inf
