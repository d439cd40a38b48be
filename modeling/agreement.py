"""How votes resolve, and how far voters agree."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import combinations
from typing import Any

Votes = Mapping[str, int]  # label -> how many chose it
LABEL_TERM = "votes:"


def majority(votes: Votes) -> str | None:
    """Return the label with the most votes, or None for a tie."""
    most = max(votes.values(), default=0)
    leaders = [label for label, count in votes.items() if count == most]
    return leaders[0] if most and len(leaders) == 1 else None


def lead(votes: Votes) -> int:
    """Return by how many votes the first label is ahead of the second."""
    first, second, *_ = [*sorted(votes.values(), reverse=True), 0, 0]
    return first - second


def kappa_terms(subjects: Iterable[Votes]) -> dict[str, float]:
    """Return the sums behind Fleiss' kappa. Those of separate sets of subjects add up.

    Each subject's agreement is the share of its own pairs of voters, so their number may vary.
    """
    terms: dict[str, float] = defaultdict(int)
    for votes in subjects:
        if (voters := sum(votes.values())) > 1:
            terms["agreement"] += sum(n * (n - 1) for n in votes.values()) / (voters * (voters - 1))
            terms["subjects"] += 1
            for label, count in votes.items():
                terms[f"{LABEL_TERM}{label}"] += count
    return dict(terms)


def observed(terms: Mapping[str, float]) -> float | None:
    """Return the share of pairs of votes that agree."""
    return terms.get("agreement", 0) / terms["subjects"] if terms.get("subjects") else None


def kappa(terms: Mapping[str, float]) -> float | None:
    totals = [count for name, count in terms.items() if name.startswith(LABEL_TERM) and count]
    agreed = observed(terms)
    if agreed is None or len(totals) < 2:
        return None
    chance = sum(count**2 for count in totals) / sum(totals) ** 2
    return (agreed - chance) / (1 - chance)


def fleiss_kappa(subjects: Iterable[Votes]) -> float | None:
    """Return Fleiss' kappa over the subjects with two or more votes, or None where undefined."""
    return kappa(kappa_terms(subjects))


def krippendorff_alpha(
    subjects: Iterable[Mapping[Any, int]], *, ordinal: bool = False
) -> float | None:
    """Return alpha over the subjects with two or more votes, or None where undefined.

    Labels are nominal, or with `ordinal` ranked as they sort.
    """
    rated = [votes for votes in subjects if sum(votes.values()) > 1]
    totals: Counter[Any] = Counter()
    for votes in rated:
        totals.update(votes)
    if len(+totals) < 2:
        return None
    # The ordinal distance of two labels is the squared gap between their mid-ranks.
    rank = {a: sum(n for b, n in totals.items() if b < a) + totals[a] / 2 for a in totals}

    def disagreement(votes: Mapping[Any, int]) -> float:
        return sum(
            votes[a] * votes[b] * ((rank[a] - rank[b]) ** 2 if ordinal else 1)
            for a, b in combinations(votes, 2)
        ) / (sum(votes.values()) - 1)

    return 1 - sum(map(disagreement, rated)) / disagreement(totals)
