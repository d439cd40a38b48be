import gzip
from itertools import product

from hypothesis import given
from hypothesis import strategies as st
from nltk.stem.porter import PorterStemmer

from modeling.metrics.porter import stem
from modeling.metrics.tokens import split

NLTK = PorterStemmer()
ROOTS = "_ a b y ab by yy ay hop fiz bow fall agr tann relat gener conform geo é 4x"
ENDINGS = """
    _ s ss sses ies ied eed ed ing y e l ll at bl iz ational tional ency ancy izer bly ally ently
    ely ously fully logy ization ation ator alism iveness fulness ousness ality ivity bility icate
    ative alize icity ical ful ness al ance ence er ic able ible ant ement ment ent sion tion ion
    ou ism ate ity ous ive ize
"""


def differences(words):
    return {word for word in words if len(word) > 2 and stem(word) != NLTK.stem(word)}


def test_every_word_of_real_reviews_and_answers_is_stemmed_as_by_nltk(shared):
    texts = [path.read_text() for path in shared.glob("tripadvisor/*.json")]
    texts.append(
        gzip.decompress((shared / "amazon_qa/QA_Video_Games.json.gz").read_bytes()).decode()
    )
    words = {word for text in texts for word in split(text)}
    assert len(words) > 40_000 and not differences(words)


def test_every_two_endings_together_and_the_irregular_words():
    made = map("".join, product(ROOTS.split(), ENDINGS.split(), ENDINGS.split()))
    assert not differences({word.replace("_", "") for word in made} | NLTK.pool.keys())


@given(st.lists(st.text("aeiysldngбz", max_size=8), min_size=20))
def test_nonsense(words):
    assert not differences(words)
