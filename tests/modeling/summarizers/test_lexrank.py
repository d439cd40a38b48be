import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer

from modeling.errors import InputError
from modeling.summarizers import SYSTEMS, lexrank, running
from modeling.summarizers.base import Lesson
from modeling.summarizers.centrality import DAMPING, centrality
from modeling.summarizers.lexrank_tfidf import LexRankTfidf
from modeling.text import words
from tests.modeling.pairs import pair, source

A = ("Parking costs extra. The pool was warm.", "Kind staff and a warm pool.", "Very kind staff.")
B = ("Rooms were tiny. Noisy street outside.", "Tiny rooms on a noisy street.")

phrases = st.lists(st.sampled_from(["warm", "pool", "kind", "staff", "тихо", "!"]), max_size=6)
reviews = st.lists(phrases.map(lambda w: " ".join(w).capitalize() + "."), max_size=5).map(tuple)


def tfidf(**settings):
    return LexRankTfidf(LexRankTfidf.settings_type(**settings))


def summarize(summarizer, *entities):
    [summaries] = summarizer.summarize([entities])
    return summaries


@pytest.fixture(params=["lexrank-tfidf", "lexrank-bert"])
def short(request):
    """Each system, asked for about a sentence."""
    system, settings = SYSTEMS[request.param], {"contrastive_words": 5, "common_words": 5}
    if "encoder" in system.settings_type.model_fields:
        settings["encoder"] = str(request.getfixturevalue("tiny_encoder"))
    return system(system.settings_type(**settings))


def test_takes_each_entitys_most_central_sentence(short):
    summaries = summarize(short, A, B)
    assert summaries["a"] == "Kind staff and a warm pool."
    assert summaries["b"] == "Tiny rooms on a noisy street."


def test_swapping_entities_swaps_only_the_contrastive_summaries(short):
    one, other = summarize(short, A, B), summarize(short, B, A)
    assert one == {"a": other["b"], "b": other["a"], "common": other["common"]}


def test_an_entity_without_words_gets_an_empty_summary(short):
    summaries = summarize(short, ("…",), B)
    assert summaries["a"] == ""
    assert summaries["common"] == summaries["b"] != ""


@given(reviews, reviews, reviews)
def test_a_summary_rests_on_its_own_sources_alone(a, b, c):
    summarizer = tfidf(contrastive_words=6, common_words=4)
    first, _, swapped = summarizer.summarize([(a, b), (c, b), (b, a)])
    assert first["common"] == swapped["common"]
    assert first["a"] == summarize(summarizer, a, c)["a"]


def test_near_repeats_are_passed_over():
    texts = ("The staff were kind.", "The staff were very kind.", "Breakfast is cold.")
    assert summarize(tfidf(), texts, B)["a"].count("staff") == 1
    assert summarize(tfidf(max_similarity=1), texts, B)["a"].count("staff") == 2


def test_a_run_on_sentence_does_not_swamp_a_short_summary():
    texts = ("Warm pool and kind staff and " * 30 + "more.", "Warm pool.", "Kind staff.")
    assert len(summarize(tfidf(contrastive_words=4), texts, B)["a"].split()) == 4


def test_lengths_come_from_train_unless_given():
    lessons = [Lesson((A, B), {"a": ("one two",), "b": ("1 2 3 4 5 6",), "common": ("1 2 3",)})]
    for summarizer, given_lessons, expected in [
        (tfidf(), lessons, (4, 3)),
        (tfidf(common_words=9), lessons, (4, 9)),
        (tfidf(), [], (115, 18)),
    ]:
        summarizer.fit(given_lessons)
        assert (summarizer.settings.contrastive_words, summarizer.settings.common_words) == expected


def test_vectors_are_scikit_learns():
    ours = tfidf().vectors([A, B])
    theirs = TfidfVectorizer(analyzer=words).fit_transform([*A, *B]).toarray()
    assert ours @ ours.T == pytest.approx(theirs @ theirs.T)


def test_centrality_is_the_walks_stationary_distribution():
    similarity = np.array([[1, 0.5, 0.2], [0.5, 1, 0], [0.2, 0, 1]])
    walk = DAMPING * similarity / similarity.sum(axis=1, keepdims=True) + (1 - DAMPING) / 3
    scores = centrality(similarity)
    assert scores @ walk == pytest.approx(scores)
    assert scores.sum() == pytest.approx(1)


def test_too_long_an_input_is_refused_by_its_id():
    huge = pair(source("1", *["Fine."] * (lexrank.MAX_SENTENCES + 1)), source("2", *B))
    with pytest.raises(InputError, match=r"1\|2.*5,000 sentences"):
        list(running.summarize(tfidf(), [huge], 1))
