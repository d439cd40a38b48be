import pytest

from tests.modeling.audit.samples import finding, product, prose
from tests.modeling.pairs import pair, source

PAIRS = [("Why?", prose(1)), ("How?", prose(2)), ("When?", prose(3))]


@pytest.mark.parametrize(
    ("reference", "verdict"),
    [
        (prose(2).title() + ".", "problem"),
        (f"{prose(3, 8)}, and {prose(1, 8)}", "problem"),
        (f"{prose(1, 10)} {prose('own words', 5)}", "fine"),
        (" ".join(reversed(prose(1).split())), "fine"),
        (prose(1, 8), "not enough data"),
    ],
)
def test_what_counts_as_a_copy(reference, verdict):
    assert finding("copying", [product(1, PAIRS, [reference])]).verdict == verdict


def test_a_reference_is_held_against_its_own_entity():
    example = pair(source("a", prose(1)), source("b", prose(2)), a=[prose(2)], b=[prose(2)])
    [case] = finding("copying", [example]).cases
    assert case.note == "contrastive reference 1 of B"


def test_a_rare_copy_is_shown_but_is_no_problem():
    references = [prose(1), *(prose(("own", n)) for n in range(100))]
    found = finding("copying", [product(1, PAIRS, references)])
    assert (found.verdict, found.count, len(found.cases)) == ("fine", 1, 1)
