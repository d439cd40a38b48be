from hypothesis import given
from hypothesis import strategies as st

from modeling.evidence import retrieve, source_sentences
from modeling.examples import Passage

SOURCE = ["The room was big.", "The room had a rooftop pool.", "Great location.", "It is so."]
texts = st.lists(st.sampled_from(["the", "pool", "bar", "warm", "5", "."]), max_size=6).map(
    " ".join
)


def indexes(sentence, source=SOURCE, k=3):
    return [index for index, _ in retrieve([sentence], source, k)[0]]


def test_the_sentence_that_shares_most_comes_first():
    assert indexes("Rooms have POOLS.") == [1, 0]
    assert indexes("Rooms have pools.", k=1) == [1]


def test_a_rare_word_counts_for_more_than_a_common_one():
    assert indexes("room location")[0] == 2


def test_forms_of_a_word_meet_and_function_words_do_not_count():
    assert indexes("It is well located.") == [2]
    assert indexes("It is the best.") == indexes("") == indexes("pool", []) == []


def test_other_scripts():
    assert indexes("Тёплый бассейн", ["Бар закрыт", "Бассейн тёплый"]) == [1]
    assert indexes("游泳池", ["酒店很好", "游泳池很暖和"]) == [1]


def test_sentences_keep_their_place_and_an_answer_follows_its_question():
    passages = [Passage("1", " Big room. Thin walls."), Passage("2", "Yes.", "Is it dimmable?")]
    found = source_sentences(passages)
    assert found == [
        (0, (1, 10), "Big room."),
        (0, (11, 22), "Thin walls."),
        (1, (0, 4), "Is it dimmable? Yes."),
    ]
    assert indexes("The lamp is dimmable.", found) == [2]


@given(texts, st.lists(texts, max_size=6), st.integers(1, 4))
def test_results_are_few_positive_and_in_order(sentence, source, k):
    [found] = retrieve([sentence], source, k)
    scores = [score for _, score in found]
    assert scores == sorted(scores, reverse=True) and all(score > 0 for score in scores)
    shared = set(sentence.split()) - {"the", "."}
    assert len(found) == min(k, sum(bool(shared & set(text.split())) for text in source))
