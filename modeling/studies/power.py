"""The smallest difference between two systems that a planned study is likely to detect.

Pure Python, because the page that plans a study calls it. Infinity means that none would be.
"""

from math import comb, expm1, inf, sqrt
from statistics import NormalDist

from modeling.studies.marks import MIN_EXAMPLES

ASSUMPTION = (
    "This is the gap between two systems that the study would find 4 times in 5, at the 5% "
    "level after correction, if judges agree moderately and differ a little in taste."
)
POWER = 0.8
LEVEL = 0.05
# How the variance of one judgment of a difference divides. The rest is noise.
EXAMPLE_SHARE = 0.3
JUDGE_SHARE = 0.01
GRADE_DEVIATION = 0.27  # of one grade, as a share of the scale's range


def detectable_best_worst(
    *, examples: int, screens_per_example: float, systems: int, per_screen: int, judges: int
) -> float:
    """In Best-Worst points, which run from -100 to 100."""
    if systems < 2:
        return inf
    shown = min(per_screen, systems)
    # A verdict has variance 2 / shown, and one system's gain is the others' loss.
    variance = 4 / shown * systems / (systems - 1)
    views = screens_per_example * shown / systems
    return 100 * _detectable(variance, examples, views, judges, systems)


def detectable_grade(
    *, examples: int, grades_per_example: float, judges: int, spread: float, systems: int = 2
) -> float:
    """In the scale's units. Each judge gives each system `grades_per_example` on an example."""
    variance = 2 * (GRADE_DEVIATION * spread) ** 2
    return _detectable(variance, examples, grades_per_example, judges, max(systems, 2))


def _detectable(variance: float, examples: int, views: float, judges: int, systems: int) -> float:
    if examples < MIN_EXAMPLES or judges < 1 or views <= 0:
        return inf
    by_example = EXAMPLE_SHARE / examples
    noise = (1 - EXAMPLE_SHARE - JUDGE_SHARE) / (examples * views * judges)
    by_judge = JUDGE_SHARE / judges + noise
    total = by_example + by_judge
    freedom = examples - 1.0
    if judges > 1:
        of_judges = (judges - 1) * (systems - 1)
        freedom = total**2 / (by_judge**2 / of_judges + by_example**2 / (examples - 1))
    errors = _student(1 - LEVEL / comb(systems, 2) / 2, freedom) + _student(POWER, freedom)
    return errors * sqrt(variance * total)


def _student(probability: float, freedom: float) -> float:
    """A quantile of Student's t, by Wallace's (1959) approximation."""
    normal = NormalDist().inv_cdf(probability) * (8 * freedom + 3) / (8 * freedom + 1)
    return sqrt(freedom * expm1(normal**2 / freedom))
