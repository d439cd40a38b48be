"""Studies with a known truth. Run this module for the figures in docs/study-results.md."""

from collections import namedtuple
from itertools import product

import numpy as np
from scipy.optimize import brentq

from modeling.studies import power
from modeling.studies.analysis import compare
from modeling.studies.judgments import Choice, Grade
from modeling.studies.marks import marks_of

PER_TASK = 3
Rates = namedtuple("Rates", "covered any_differ first_two_differ")


def opinions(random, quality, examples, judges, taste):
    """[example, judge, system]: quality, how the example suits it, the judge's taste, and noise."""
    size = len(quality)
    return (
        np.array(quality)
        + random.normal(0, 0.7, (examples, 1, size))
        + random.normal(0, taste, (1, judges, size))
        + random.normal(0, 0.7, (examples, judges, size))
    )


def best_worst(random, quality, examples, judges, taste):
    seen = opinions(random, quality, examples, judges, taste)
    shown = tuple((str(system),) for system in range(len(quality)))
    return [
        mark
        for e, j in _tasks(random, examples, judges)
        for mark in marks_of(
            "",
            Choice(
                str(e),
                str(e),
                f"j{j}",
                shown,
                *map(int, [seen[e, j].argmax(), seen[e, j].argmin()]),
            ),
        )
    ]


def ratings(random, quality, examples, judges, taste):
    seen = _stars(opinions(random, quality, examples, judges, taste), random, judges, taste)
    return [
        marks_of("", Grade(str(e), f"{e} {s}", f"j{j}", (str(s),), "", int(seen[e, j, s])))[0]
        for s in range(len(quality))
        for e, j in _tasks(random, examples, judges)
    ]


def _stars(seen, random, judges, taste):
    leniency = random.normal(0, taste, (1, judges, 1))
    return np.clip(np.round(3 + seen + leniency), 1, 5)


def _tasks(random, examples, judges):
    return [(e, j) for e in range(examples) for j in random.permutation(judges)[:PER_TASK]]


def truth(method, quality, taste):
    """Each system's mean over very many judges, each with an example of their own."""
    random, many = np.random.default_rng(1), 200_000
    seen = np.array(quality) + random.normal(
        0, np.hypot(taste, 0.7 * 2**0.5), (1, many, len(quality))
    )
    if method is ratings:
        return _stars(seen, random, many, taste)[0].mean(axis=0)
    times = [
        np.bincount(end(seen[0], axis=1), None, len(quality)) for end in (np.argmax, np.argmin)
    ]
    return 100 * (times[0] - times[1]) / many


def rates(method, quality, examples, judges, taste, studies):
    """How often intervals cover the truth, and how often systems are called different."""
    random, true = np.random.default_rng(0), truth(method, quality, taste)
    limits = (1, 5) if method is ratings else (-100, 100)
    covered, told_apart, any_differ = [], [], []
    for _ in range(studies):
        found = compare(method(random, quality, examples, judges, taste), limits)
        covered += [s.score.low <= true[int(s.system)] <= s.score.high for s in found.standings]
        told_apart += [p.is_significant for p in found.pairs if {p.higher, p.lower} == {"0", "1"}]
        any_differ.append(any(pair.is_significant for pair in found.pairs))
    return Rates(*map(np.mean, (covered, any_differ, told_apart)))


def power_at_forecast(method, systems, examples, judges, studies):
    """How often the gap that the planning page names is found, between systems 0 and 1."""
    plan = {"examples": examples, "judges": PER_TASK, "systems": systems}
    if method is ratings:
        gap = power.detectable_grade(grades_per_example=1, spread=4, **plan)
    else:
        gap = power.detectable_best_worst(screens_per_example=1, per_screen=systems, **plan)

    def quality(lead):
        return [lead, -lead] + [0] * (systems - 2)

    lead = brentq(
        lambda x: np.subtract(*truth(method, quality(x), 0.1)[:2]) - gap, 0, 4, xtol=0.005
    )
    return rates(method, quality(lead), examples, judges, 0.1, studies).first_two_differ


if __name__ == "__main__":
    print("method, judges, examples, taste: coverage, false findings among 2 and among 4 systems")
    for method, judges, examples, taste in product(
        [best_worst, ratings], [3, 6], [18, 100], [0, 0.15, 0.4]
    ):
        size = (examples, judges, taste, 500)
        found = [rates(method, [0.5, 0, 0, -0.5], *size).covered]
        found += [rates(method, [0] * systems, *size).any_differ for systems in (2, 4)]
        print(
            method.__name__, judges, examples, taste, np.round(100 * np.array(found), 1), flush=True
        )
    print("method, systems, examples, judges: power at the forecast gap")
    for case in product([best_worst, ratings], [2, 4], [18, 100], [3, 6]):
        print(case[0].__name__, *case[1:], power_at_forecast(*case, 300), flush=True)
