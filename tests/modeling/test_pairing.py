from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from modeling.pairing import disjoint_pairs, sample_reviews


@given(st.dictionaries(st.text(max_size=3), st.sampled_from("xyz")), st.integers(0, 99))
def test_pairs_are_disjoint_within_regions_and_as_many_as_can_be(regions, seed):
    pairs = disjoint_pairs(regions, seed=seed)
    assert len({entity for pair in pairs for entity in pair}) == 2 * len(pairs)
    assert all(regions[a] == regions[b] for a, b in pairs)
    assert len(pairs) == sum(size // 2 for size in Counter(regions.values()).values())
    assert pairs == disjoint_pairs(dict(reversed(regions.items())), seed=seed)


def test_the_seed_decides_the_reviews_and_their_order_does_not():
    texts = [f"review {number}" for number in range(30)]
    chosen = sample_reviews(texts * 2, count=8, entity="a", seed=1)
    assert len(set(chosen)) == 8
    assert chosen == sample_reviews(texts[::-1], count=8, entity="a", seed=1)
    assert chosen != sample_reviews(texts, count=8, entity="a", seed=2)
