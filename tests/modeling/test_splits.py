from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling.errors import InputError
from modeling.examples import SPLITS
from modeling.splits import divide

entities = st.sampled_from("abcdefghijkl")
graphs = st.lists(st.tuples(entities, entities).filter(lambda p: p[0] != p[1]), unique=True)


def disjoint(count):
    return [(f"a{n}", f"b{n}") for n in range(count)]


def sizes(division):
    counts = Counter(division.splits.values())
    return [counts[split] for split in SPLITS]


def by_entity(division):
    return {entity: split for pair, split in division.splits.items() for entity in pair}


@pytest.mark.parametrize(
    ("count", "expected"),
    [(1, [0, 0, 1]), (2, [1, 0, 1]), (3, [1, 1, 1]), (48, [20, 10, 18]), (96, [40, 20, 36])],
)
def test_default_sizes(count, expected):
    assert sizes(divide(disjoint(count), settled={})) == expected


@pytest.mark.parametrize(
    ("shares", "expected"),
    [((8, 1, 1), [8, 1, 1]), ((98, 1, 1), [8, 1, 1]), ((1, 0, 1), [5, 0, 5])],
)
def test_other_shares(shares, expected):
    shares = dict(zip(SPLITS, shares, strict=True))
    assert sizes(divide(disjoint(10), settled={}, shares=shares)) == expected


def test_the_seed_matters_and_the_order_does_not():
    pairs = disjoint(30)
    assert divide(pairs, settled={}) == divide(pairs[::-1], settled={})
    assert divide(pairs, settled={}) != divide(pairs, settled={}, seed=1)


def test_growing_a_pair_at_a_time_keeps_to_the_shares():
    settled = {}
    for count in range(1, 49):
        division = divide(disjoint(count), settled=settled)
        settled = by_entity(division)
    assert sizes(division) == [20, 10, 18]


def test_a_chain_between_two_splits_loses_one_link():
    division = divide([("a", "x"), ("x", "y"), ("y", "b")], settled={"a": "train", "b": "test"})
    assert list(division.bridges.values()) == [("train", "test")]
    assert len(division.splits) == 2


def test_a_long_chain_stays_together():
    chain = [(str(n), str(n + 1)) for n in range(5000)]
    assert sizes(divide([*chain, *disjoint(2)], settled={})) == [5000, 1, 1]


@given(graphs, st.dictionaries(entities, st.sampled_from(SPLITS)), st.integers(0, 9))
def test_no_entity_crosses_or_moves(pairs, settled, seed):
    division = divide(pairs, settled=settled, seed=seed)
    placed = by_entity(division) | settled
    assert sorted([*division.splits, *division.bridges]) == sorted(pairs)
    assert all(placed[a] == placed[b] == split for (a, b), split in division.splits.items())
    assert all(placed[a] != placed[b] for a, b in division.bridges)
    assert divide(pairs, settled=placed, seed=seed + 1) == division


@pytest.mark.parametrize(("shares", "seed"), [((0, 0, 0), 0), ((1, -1, 1), 0), ((1, 1, 1), -1)])
def test_bad_shares_and_seeds(shares, seed):
    with pytest.raises(InputError):
        divide(disjoint(3), settled={}, shares=dict(zip(SPLITS, shares, strict=True)), seed=seed)
