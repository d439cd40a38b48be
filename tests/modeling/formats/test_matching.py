from dataclasses import replace
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling.errors import InputError
from modeling.examples import Example, Source
from modeling.formats.datasets import read_examples
from modeling.formats.files import open_paths
from modeling.formats.matching import Fault, Matcher
from modeling.formats.outputs import OutputRow, as_dataset, read_outputs

PRODUCTS = [
    Example((Source(f"p{n}", "", "", ()),), {"summary": (f"It isn't w{n}.", f"x{n}")}, split)
    for n, split in enumerate(["dev"] * 2 + ["test"] * 12)
]
MATCHER = Matcher(PRODUCTS)


def row(n, **fields):
    return OutputRow("f", f"line {n}", **{"text": f"About w{n}"} | fields)


def lines(rows):
    return [OutputRow("f", f"line {n}", one.text) for n, one in enumerate(rows, 1)]


@given(st.lists(st.integers(2, 13), min_size=1), st.randoms())
def test_whatever_the_order_each_output_finds_its_example_or_the_gap_is_named(numbers, random):
    clues = [lambda n: {"id": f"p{n}"}, lambda n: {"id": "0", "references": (f"it is n't W{n}",)}]
    match = MATCHER.match([row(n, **random.choice(clues)(n)) for n in numbers])
    assert match.summaries == {n: {"summary": f"About w{n}"} for n in numbers}
    assert match.faults[Fault.MISSING] == [f"p{n} (test)" for n in range(2, 14) if n not in numbers]
    assert len(match.faults[Fault.DUPLICATED]) == len(numbers) - len(set(numbers))


@pytest.mark.parametrize(
    ("bad", "fault", "reason"),
    [
        (row(9, id="p1", references=("x3",)), Fault.MISALIGNED, "references are those of p3"),
        (row(9, id="p1", references=("x1", "new")), Fault.MISALIGNED, "not the dataset's"),
        (row(9, id="p99"), Fault.EXTRA, "no example has the id p99"),
        (row(9, id="p1", part="a"), Fault.MISALIGNED, "is no pair"),
    ],
)
def test_a_misfit_is_named_and_left_out(bad, fault, reason):
    match = MATCHER.match([row(0, id="p0"), bad])
    [case] = match.faults[fault]
    assert case.startswith("line 9: ")
    assert reason in case
    assert (list(match.summaries), match.faults[Fault.MISSING]) == ([0], ["p1 (dev)"])


def test_of_two_different_outputs_neither_is_kept():
    match = MATCHER.match([row(0, id="p0"), row(1, id="p0"), row(2, id="p1", text="")])
    assert match.summaries == {1: {"summary": ""}}
    assert set(match.faults) == {Fault.DUPLICATED, Fault.MISSING, Fault.EMPTY}


def test_order_needs_a_chosen_split_that_fits():
    rows = [row(n) for n in range(2, 14)]
    match = MATCHER.match(rows, "test")
    assert (match.summaries[2], match.faults) == ({"summary": "About w2"}, {})
    for given_rows, split in [(rows, ""), (rows[1:], "test"), (rows, "dev")]:
        with pytest.raises(InputError, match="dev needs 2, test needs 12"):
            MATCHER.match(given_rows, split)


@pytest.mark.parametrize("name", ["led", "lexrank", "dedupled"])
def test_real_lines_pass_and_slipped_or_shuffled_ones_do_not(shared, name):
    rows = read_outputs(open_paths([shared / f"coqasum/outputs/{name}.json"]))
    matcher = Matcher(replace(example, split="test") for example in as_dataset(rows)[0])
    assert matcher.match(lines(rows)).faults == {}
    slipped = [*rows[:50], *rows[51:56], rows[0], *rows[56:]]
    [doubt] = matcher.match(lines(slipped)).faults[Fault.SHIFTED]
    assert "From line 51 to line 55" in doubt
    shuffled = Random(0).sample(rows, len(rows))
    assert "another order" in matcher.match(lines(shuffled)).faults[Fault.SHIFTED][0]


def test_cocosums_outputs_fit_cocotrip(shared):
    matcher = Matcher(read_examples([shared / f"cocotrip/{s}.json" for s in ("dev", "test")]))
    rows = read_outputs(open_paths([shared / "cocotrip/outputs"]))
    match = matcher.match(rows)
    assert (len(match.summaries), match.splits, match.faults) == (28, ["dev", "test"], {})
    only_test = matcher.match(rows, "test")
    assert (only_test.expected, only_test.elsewhere) == (18, 30)
    in_order = [text for own in only_test.summaries.values() for _, text in sorted(own.items())]
    plain = [row(n, text=text) for n, text in enumerate(in_order)]
    by_order = matcher.match(plain, "test")
    assert (by_order.summaries, by_order.faults) == (only_test.summaries, {})
    assert Fault.SHIFTED in matcher.match([*plain[1:], plain[0]], "test").faults
    assert len(matcher.match(rows[1:]).summaries) == 27


def test_references_given_as_outputs_are_noticed():
    match = MATCHER.match([row(n, id=f"p{n}", text=f"x{n}") for n in range(2)])
    assert list(match.faults) == [Fault.COPIED]
