import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer

from modeling.errors import InputError
from modeling.training import self_supervision
from modeling.training.self_supervision import build


def count(texts):
    return [len(text.split()) for text in texts]


def review(draw, hotel, length):
    return " ".join([f"hotel{hotel}", *(f"w{draw.randrange(900)}" for _ in range(length - 1))])


def corpus(seed, hotels=3, lengths=(10, 20, 40, *range(55, 100, 5), 110, 140, 160)):
    draw = random.Random(seed)
    return [tuple(review(draw, hotel, n) for n in lengths) for hotel in range(hotels)]


def hotel_of(text):
    return text.split()[0]


@settings(max_examples=8)
@given(st.integers(0, 999), st.sampled_from([("contrastive", 100, 150), ("common", 15, 50)]))
def test_it_matches_the_plain_algorithm(seed, task):
    entities, (kind, shortest, longest) = corpus(seed), task
    lengths = {text: len(text.split()) for texts in entities for text in texts}
    inputs = [text for text, n in lengths.items() if 50 <= n <= 150]
    targets = [text for text, n in lengths.items() if shortest <= n <= longest]
    texts = list({*inputs, *targets})
    vectors = dict(zip(texts, TfidfVectorizer().fit_transform(texts).toarray(), strict=True))

    def nearest(target, others):
        return sorted(others, key=lambda other: -vectors[target] @ vectors[other])

    own = {
        target: nearest(target, (t for t in inputs if t != target and t[:6] == target[:6]))[:8]
        for target in targets
    }
    kept = sorted(own, key=lambda t: -np.sum([vectors[t] @ vectors[o] for o in own[t]]))[:5]
    found = build(iter(entities), kind, 5, count)
    assert [(one.target, list(one.reviews)) for one in found] == [(t, own[t]) for t in kept]
    for one in found:
        others = nearest(one.target, (t for t in kept if hotel_of(t) != hotel_of(one.target)))
        assert list(one.counterpart) == (own[others[0]] if kind == "common" else [])


@pytest.mark.parametrize("kind", ["contrastive", "common"])
def test_no_copy_of_a_target_is_in_its_input(kind):
    def copies(text):
        padding = review(random.Random(text), 0, 40)
        return text, text.upper(), f"Title {text}", f"{padding} {text.upper()}", f"{text} {padding}"

    entities = [sum(map(copies, texts), ()) for texts in corpus(0, hotels=2)]
    found = build([*entities, entities[0]], kind, 1000, count)
    assert len({one.target for one in found}) == len(found)
    for one in found:
        assert not any(one.target.lower() in text.lower() for text in one.reviews)
        assert not any(text.lower() in one.target.lower() for text in one.reviews)


@pytest.mark.parametrize(
    "junk", ["showReview(1, 'full');", "<br />", "http://example.com", "and then...", "… More"]
)
def test_junk_is_no_target(junk):
    [texts] = corpus(0, hotels=1)
    spoilt = [f"{text} {junk}" if len(text.split()) == 110 else text for text in texts]
    assert count(one.target for one in build([spoilt], "contrastive", 9, count)) == [140]


@pytest.mark.parametrize("size", [1, 1000])
def test_in_blocks_each_target_still_gets_its_own_and_anothers_reviews(monkeypatch, size):
    monkeypatch.setattr(self_supervision, "BLOCK", 16)
    entities = corpus(1, hotels=2, lengths=[30] * 40 + [60] * 40)
    found = build(entities, "common", size, count)
    assert len(found) == min(size, 80)
    for one in found:
        own, other = ({*map(hotel_of, texts)} for texts in (one.reviews, one.counterpart))
        assert own == {hotel_of(one.target)} != other and len(other) == 1


@pytest.mark.parametrize(
    ("entities", "kind"),
    [([], "common"), ([(), ("Short.",)], "contrastive"), (corpus(0, hotels=1), "common")],
)
def test_a_corpus_that_gives_nothing_says_what_is_needed(entities, kind):
    with pytest.raises(InputError, match=f"no self-supervised {kind} examples.*8 more of 50 to"):
        build(entities, kind, 10, count)
