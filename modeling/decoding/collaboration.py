"""Co-decoding (Iso et al., 2022): which distributions each of a pair's summaries is made of."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cache, partial

from modeling.decoding import rules
from modeling.decoding.beams import Search, search
from modeling.decoding.sources import Reading, encode
from modeling.decoding.writing import cost, in_batches
from modeling.networks.hardware import Budget
from modeling.networks.inputs import Encoded
from modeling.networks.network import Encoding, Network

# The contrastive model reads the first two, and the common model the others.
Pair = dict[str, Encoded]  # by "a", "b", "ab" and "ba"
Tokens = dict[str, list[int]]  # by "a", "b" and "common"


@dataclass(frozen=True)
class CoDecoding:
    networks: dict[str, Network]  # by kind of summary. One that nothing reads may be missing
    searches: dict[str, Search]  # by kind of summary
    delta: float
    gamma: float
    top_p: float
    contrastive_rule: str = "product"
    common_rule: str = "mixture"

    def write(self, pairs: Sequence[Pair], kinds: Collection[str], budget: Budget) -> list[Tokens]:
        def write_batch(chosen: list[int]) -> list[Tokens]:
            batch = [pairs[n] for n in chosen]
            encoded = cache(partial(self._encode, batch, budget.tokens))
            found: dict[str, list[list[int]]] = {}
            if "contrastive" in kinds:
                both = self._contrast(encoded, len(batch))
                found |= {"a": both[: len(batch)], "b": both[len(batch) :]}
            if "common" in kinds:
                found["common"] = self._share(encoded, len(batch))
            return [{part: own[n] for part, own in found.items()} for n in range(len(batch))]

        how = next(iter(self.searches.values()))
        costs = [sum(cost(len(view), how) for view in pair.values()) for pair in pairs]
        return in_batches(write_batch, costs, budget)

    def _encode(self, pairs: Sequence[Pair], tokens: int, view: str) -> list[Encoding]:
        network = self.networks["contrastive" if view in ("a", "b") else "common"]
        return encode(network, [pair[view] for pair in pairs], tokens)

    def _contrast(self, encoded: Callable[[str], list[Encoding]], count: int) -> list[list[int]]:
        """Write A against B and B against A, in one search."""
        a, b = encoded("a"), encoded("b")
        views = {"contrastive": [a + b]}
        if self.delta and self.contrastive_rule == "against-common":
            views["common"] = [encoded("ab") * 2, encoded("ba") * 2]
        elif self.delta:
            views["contrastive"].append(b + a)
        rule = rules.contrast_by_sum if self.contrastive_rule == "mixture" else rules.contrast
        return self._search("contrastive", views, partial(rule, delta=self.delta), 2 * count)

    def _share(self, encoded: Callable[[str], list[Encoding]], count: int) -> list[list[int]]:
        views = {"common": [encoded("ab"), encoded("ba")]}
        if self.gamma:
            views["contrastive"] = [encoded("a"), encoded("b")]
        rule = rules.share_by_product if self.common_rule == "product" else rules.share
        return self._search("common", views, partial(rule, gamma=self.gamma), count)

    def _search(
        self, kind: str, views: dict[str, list[list[Encoding]]], rule: Callable, count: int
    ) -> list[list[int]]:
        how = self.searches[kind]
        sources = [
            Reading(self.networks[model], list(zip(*own, strict=True)), how.beams)
            for model, own in views.items()
        ]
        hardware = self.networks[kind].hardware
        return search(sources, partial(rule, top_p=self.top_p), count, how, hardware)
