import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling.qa.quantities import unsupported


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("two", "2"),
        ('5"', "5 inches"),
        ("5in", "a five-inch screen"),
        ("6'", "six feet"),
        ("1,000", "1000"),
        ("one thousand two hundred", "1200"),
        ("twenty-five", "25"),
        ("a dozen", "12"),
        ("3 1/2 lbs", "3.5 pounds"),
        ("8½ oz", "8 and 1/2 ounces"),
        ("two and a half hours", "150 minutes"),
        (".50", "0.5"),
        ("24 inches", "2 ft"),
        ("1 kg", "2.2 pounds"),
        ("$20", "20 dollars"),
        ("50%", "50 percent"),
        ("500GB", "500 gigabytes"),
        ("20k", "20,000"),
        ("PS4", "PlayStation 4"),
        ("12 x 5 inches", "12 inches by 5 inches"),
    ],
)
def test_spellings_of_one_quantity_are_the_same(one, other):
    assert unsupported(one, other) is None
    assert unsupported(other, one) is None


@pytest.mark.parametrize(
    ("source", "rewrite"),
    [
        ("both ports", "2 ports"),
        ("half an inch", "0.5 inches"),
        ("for 2007-15 models", "models up to 2015"),
        ("1,3 liters", "1.3 liters"),
        ("15 W x 9 H", "15 inches wide"),
        ("5 in a box", "5 pounds"),
        ("It is red.", "This one is red, like the first."),
    ],
)
def test_a_fair_reading_of_the_source_is_supported(source, rewrite):
    assert unsupported(source, rewrite) is None


@pytest.mark.parametrize(
    ("source", "rewrite", "written", "given"),
    [
        ("two ports", "three ports", "three", None),
        ("1,000 pieces", "100 pieces", "100", None),
        ("2.5 inches", "25 inches", "25 inches", None),
        ("100 feet", "101 feet", "101 feet", None),
        ("Windows 8.1", "Windows 8.2", "8.2", None),
        ('5" wide', "5 feet wide", "5 feet", '5"'),
        ('17"Depth', "17 feet", "17 feet", '17"'),
        ('2 " wide', "2 feet wide", "2 feet", '2 "'),
        ("8 GB", "8 MB", "8 MB", "8 GB"),
        ("10 watts", "10 volts", "10 volts", "10 watts"),
        ("a long cord", "a 1 meter cord", "1 meter", None),
    ],
)
def test_another_number_or_unit_is_found(source, rewrite, written, given):
    found, twin = unsupported(source, rewrite)
    assert (found.text, twin and twin.text) == (written, given)


@given(st.lists(st.sampled_from([*"019.,/-$½\"' ", "in", "ft", "two", "hundred", "a", "k"])))
def test_a_text_supports_itself(parts):
    assert unsupported("".join(parts), "".join(parts)) is None
