"""The time and pasting of a set of responses, in a few figures."""

from collections.abc import Sequence
from statistics import fmean, quantiles
from typing import TypedDict


class Profile(TypedDict):
    responses: int
    seconds: list[float] | None  # the quartiles, where any time was recorded
    pasted: float | None  # the mean share, where any was recorded
    unrecorded: int  # responses that came with no pasted share
    doubted: int  # responses with a finding
    findings: dict[str, int]  # by kind


def quartiles(values: Sequence[float]) -> list[float] | None:
    if len(values) < 2:
        return 3 * list(values) or None
    return quantiles(values, method="inclusive")


def profile(
    seconds: Sequence[float | None],
    pasted: Sequence[float | None],
    *,
    doubted: int,
    findings: dict[str, int],
) -> Profile:
    shares = [share for share in pasted if share is not None]
    return Profile(
        responses=len(pasted),
        seconds=quartiles([time for time in seconds if time is not None]),
        pasted=fmean(shares) if shares else None,
        unrecorded=len(pasted) - len(shares),
        doubted=doubted,
        findings=findings,
    )
