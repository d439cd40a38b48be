"""Equations 1 and 2 of Iso et al. (2022), written to be read: one beam and one token at a time."""

import math

import torch

from modeling.networks.additions import Addition
from perf.networks import stock_inputs


def distribution(weights, encoded, prefix):
    """Run stock transformers on the whole prefix, with no cache."""
    given = stock_inputs(weights, [encoded])
    words = weights.model.led.shared(given.pop("input_ids"))
    if Addition.ENTITY_TYPES in weights.additions:
        types = weights.additions[Addition.ENTITY_TYPES].weight
        words[0, : encoded.first_entity] += types[0]
        words[0, encoded.first_entity :] += types[1]
    prefix = torch.tensor([prefix], device=words.device)
    logits = weights.model(inputs_embeds=words, decoder_input_ids=prefix, **given).logits
    return dict(enumerate(logits[0, -1].double().softmax(0).tolist()))


def normalised(p):
    total = sum(p.values())
    return {token: value / total for token, value in p.items()}


def allowed(p, prefix, how):
    n = how.no_repeat
    seen = {tuple(prefix[i : i + n]) for i in range(len(prefix) - n + 1)}
    banned = {token for token in p if (*prefix[1 - n :], token) in seen}
    if len(prefix) < how.min_tokens:
        banned.add(how.end)
    return normalised({token: value for token, value in p.items() if token not in banned})


def nucleus(p, top_p):
    kept = {}
    for token in sorted(p, key=p.get, reverse=True):
        if sum(kept.values()) >= top_p:
            break
        kept[token] = p[token]
    return normalised(kept)


def beam_search(next_token, how):
    beams, finished = [(0.0, [how.start, how.first])], []
    while beams and len(finished) < how.beams:
        candidates = []
        for score, prefix in beams:
            p = {how.end: 1.0} if len(prefix) == how.max_tokens - 1 else next_token(prefix)
            candidates += [(score + math.log(p[token]), [*prefix, token]) for token in p]
        candidates.sort(reverse=True)
        for score, tokens in candidates[: how.beams]:
            if tokens[-1] == how.end:
                finished.append((score / (len(tokens) - 1) ** how.length_penalty, tokens))
        beams = [each for each in candidates if each[1][-1] != how.end][: how.beams]
    return max(finished)[1][1:-1]


@torch.no_grad()
def codecode(models, pair, how, *, delta, gamma, top_p, contrastive_rule, common_rule):
    def cont(entity, prefix):
        return distribution(models["contrastive"], pair[entity], prefix)

    def comm(prefix):
        ab, ba = (distribution(models["common"], pair[order], prefix) for order in ("ab", "ba"))
        return {token: (ab[token] + ba[token]) / 2 for token in ab}

    def cut(p, prefix):
        return nucleus(allowed(p, prefix, how), top_p)

    def contrastive(own, other, prefix):
        p = cont(own, prefix)
        q = comm(prefix) if contrastive_rule == "against-common" else cont(other, prefix)
        kept = cut(p, prefix)
        if contrastive_rule == "mixture":
            return normalised({t: kept[t] + delta * p[t] / q[t] for t in kept})
        return normalised({t: kept[t] * (p[t] / q[t]) ** delta for t in kept})

    def common(prefix):
        both, a, b = cut(comm(prefix), prefix), cont("a", prefix), cont("b", prefix)
        if common_rule == "product":
            return normalised({t: both[t] * (a[t] * b[t]) ** gamma for t in both})
        a, b = cut(a, prefix), cut(b, prefix)
        summed = {t: both.get(t, 0) + gamma * (a.get(t, 0) + b.get(t, 0)) for t in both | a | b}
        return normalised({token: value for token, value in summed.items() if value})

    return {
        "a": beam_search(lambda prefix: contrastive("a", "b", prefix), how),
        "b": beam_search(lambda prefix: contrastive("b", "a", prefix), how),
        "common": beam_search(common, how),
    }
