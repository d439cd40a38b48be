import pytest

from modeling.spreadsheets import as_name

FORMULAS = ["=1+1", "+1+1", "-ann", "@bob", "\t=1", "\r=1", " =1", "＝1"]
CONVERTED = ["007", "12345678901234567890", "12e345", "1.10", "1-2", "March1", "5pm", "TRUE"]


@pytest.mark.parametrize("name", FORMULAS + CONVERTED)
def test_a_name_that_would_change_is_marked_as_text(name):
    assert as_name(name) == f"'{name}"


@pytest.mark.parametrize("name", ["", "may", "member-004", "60ffe5c8371090c7041d43f8", "A2XK9"])
def test_other_names_are_left_alone(name):
    assert as_name(name) == name
