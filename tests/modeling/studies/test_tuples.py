import random
from collections import Counter
from itertools import combinations, islice

from hypothesis import given
from hypothesis import strategies as st

from modeling.studies.tuples import Counterbalance, balanced_tuples


def spread(counts, keys):
    return max(counts[key] for key in keys) - min(counts[key] for key in keys)


@given(st.integers(2, 12), st.integers(2, 5), st.integers(20, 120), st.integers(0, 99))
def test_tuples_are_balanced_by_system_by_pair_and_by_place(count, per_screen, screens, seed):
    systems, rng = [f"s{number:02}" for number in range(count)], random.Random(seed)
    tuples = list(islice(balanced_tuples(systems, per_screen, rng), screens))
    size = min(count, per_screen)
    assert {len(set(shown)) for shown in tuples} == {size}
    assert spread(Counter(system for shown in tuples for system in shown), systems) <= 1
    pairs = Counter(pair for shown in tuples for pair in combinations(sorted(shown), 2))
    assert spread(pairs, list(combinations(systems, 2))) <= 4

    balance = Counterbalance(rng)
    orders = [balance.order([(system,) for system in shown]) for shown in tuples]
    places = Counter((group[0], place) for order in orders for place, group in enumerate(order))
    for system in systems:
        assert spread(places, [(system, place) for place in range(size)]) <= 3
