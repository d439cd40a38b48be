import pytest

from modeling.aspects.definitions import Definition, parse_aspects
from modeling.errors import InputError


def test_parsing():
    lines = [" sound  quality : bass: deep ", "", "fit"]
    assert parse_aspects(lines) == [Definition("sound quality", "bass: deep"), Definition("fit")]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([], "1 to 30 aspects, not 0"),
        ([f"a{n}" for n in range(31)], "not 31"),
        (["Fit", "fit: again"], "both be named “fit”"),
        ([": no name"], "cannot name an aspect"),
        (["=1+1"], "starts with a letter"),
        (["x" * 41], "at most 40"),
    ],
)
def test_refusals(lines, message):
    with pytest.raises(InputError, match=message):
        parse_aspects(lines)
