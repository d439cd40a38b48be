"""Labels from votes, weighing each voter by how they err (Dawid and Skene, 1979).

Only `fit` needs numpy, so that a web process can apply a stored estimate.
"""

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import isclose, log

from modeling.errors import InputError
from modeling.progress import Progress, silent

Ballots = Iterable[tuple[str, str]]  # (voter, label), on one subject
Matrix = list[list[float]]  # the chance of voting [column] when the truth is [row]
# Each row of a voter's matrix starts from so many imagined votes, this share of them right.
# Otherwise a few lucky votes would make somebody infallible.
SMOOTHING, PRESUMED_ACCURACY = 4.0, 0.75
MAX_ROUNDS, TOLERANCE = 200, 1e-5


@dataclass(frozen=True)
class Estimate:
    labels: list[str]
    priors: list[float]
    confusion: dict[str, Matrix]
    votes: dict[str, int]  # how many each voter cast
    typical: Matrix  # of all voters together. It stands for anyone who is not known.

    def accuracy(self, voter: str) -> float:
        """Return the chance that a voter's label for a random subject is right."""
        matrix = self.confusion.get(voter, self.typical)
        return sum(prior * matrix[j][j] for j, prior in enumerate(self.priors))

    def label(self, ballots: Ballots) -> str | None:
        """Return the likeliest label, or None if there are no votes or two labels are level."""
        cast = [(self.confusion.get(k, self.typical), self.labels.index(v)) for k, v in ballots]
        scores = [
            log(prior) + sum(log(matrix[j][vote]) for matrix, vote in cast)
            for j, prior in enumerate(self.priors)
        ]
        best, second, *_ = sorted(scores, reverse=True)
        return self.labels[scores.index(best)] if cast and not isclose(best, second) else None


def fit(
    subjects: Iterable[Ballots],
    labels: Sequence[str],
    *,
    smoothing: float = SMOOTHING,
    progress: Progress = silent,
) -> Estimate:
    """Estimate by EM, from the shares of the votes. Time and memory are linear in the votes."""
    import numpy as np

    voters, columns = _numbered(subjects, labels)
    if not voters:
        raise InputError("There are no votes to learn from yet.")
    # In the paper's symbols: subject i, true label j, voter k and their vote v.
    i, k, v = (np.asarray(column) for column in columns)
    n_subjects, n_labels, n_voters = int(i[-1]) + 1, len(labels), len(voters)
    cell = k * n_labels + v
    presumed = np.full((n_labels, n_labels), (1 - PRESUMED_ACCURACY) / (n_labels - 1))
    np.fill_diagonal(presumed, PRESUMED_ACCURACY)

    cast = np.stack([np.bincount(i, v == j, n_subjects) for j in range(n_labels)])
    truth = cast / cast.sum(axis=0)  # [j, i]
    for done in range(MAX_ROUNDS):
        progress(done, None, "Estimating")
        sums = np.stack([np.bincount(cell, row[i], n_voters * n_labels) for row in truth])
        counts = sums.reshape(n_labels, n_voters, n_labels).transpose(1, 0, 2)  # [k, j, v]
        confusion = counts + smoothing * presumed
        confusion /= confusion.sum(axis=2, keepdims=True)
        priors = (truth.sum(axis=1) + smoothing / n_labels) / (n_subjects + smoothing)

        logs = np.log(confusion).transpose(1, 0, 2).reshape(n_labels, -1)  # [j, cell]
        scores = np.stack([np.bincount(i, row[cell], n_subjects) for row in logs])
        scores += np.log(priors)[:, None]
        earlier, truth = truth, np.exp(scores - scores.max(axis=0))
        truth /= truth.sum(axis=0)
        if np.abs(truth - earlier).max() < TOLERANCE:
            break

    pooled = counts.sum(axis=0) + smoothing * presumed
    return Estimate(
        labels=list(labels),
        priors=priors.tolist(),
        confusion=dict(zip(voters, confusion.tolist(), strict=True)),
        votes=dict(zip(voters, np.bincount(k).tolist(), strict=True)),
        typical=(pooled / pooled.sum(axis=1, keepdims=True)).tolist(),
    )


def _numbered(
    subjects: Iterable[Ballots], labels: Sequence[str]
) -> tuple[list[str], list["array[int]"]]:
    """Return the voters, and each vote's subject, voter and label as numbers."""
    voters: dict[str, int] = {}
    label_numbers = {label: number for number, label in enumerate(labels)}
    i, k, v = columns = [array("q") for _ in range(3)]
    for ballots in subjects:
        subject = i[-1] + 1 if i else 0
        for voter, label in ballots:
            i.append(subject)
            k.append(voters.setdefault(voter, len(voters)))
            v.append(label_numbers[label])
    return list(voters), columns
