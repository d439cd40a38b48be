"""Whether a rewrite speaks of what was asked and answered."""

import re
from collections.abc import Iterable
from itertools import pairwise

from rapidfuzz.distance import OSA
from rapidfuzz.process import extractOne

from modeling.qa.quantities import quantities
from modeling.qa.terms import terms, tokens

# Nearly any question can hold these, so sharing one says little.
COMMON_TERMS = terms("work fit compatible include need good buy purchase unit possible available")
# A question about one of these is met by another word for it, or by a number in its units.
_MEASURE_WORDS = {
    "length": terms("long length tall high height wide width deep depth thick big size dimension"),
    "weight": terms("weigh weight heavy"),
    "time": terms("long old age"),
    "volume": terms("big size capacity hold"),
    "money": terms("cost price"),
    "origin": terms("country origin made manufactured"),
}
_OPEN_QUESTION = re.compile(
    r"(?:[^?]*[.,!:] ?)?\W*(?:how|what|which|where|why|who)s?\b(?! about| if)", re.IGNORECASE
)


def missed_words(question: str, answer: str, rewrite: str) -> list[str]:
    """Return the words that say what was asked, if the rewrite takes up none of them."""
    asked, said = terms(question), _said(rewrite)
    topic = {stem: word for stem, word in asked.items() if stem not in COMMON_TERMS} or asked
    if kept(topic, rewrite) or _gives_measure(asked, rewrite, said):
        return []
    # "Does it work with a Galaxy?" is fairly answered by "works with any Android phone".
    common = COMMON_TERMS.keys()
    if common & asked.keys() and common & said and terms(answer).keys() & (said - common):
        return []
    return list(topic.values())


def leaves_out_answer(question: str, answer: str, rewrite: str, *, is_off_topic: bool) -> bool:
    """Whether the answer has words of its own, and the rewrite nothing in their place."""
    asked = terms(question).keys()
    given = terms(answer).keys() - COMMON_TERMS.keys()
    if is_off_topic:
        return bool(given) and not kept(given, rewrite)
    news = given - asked
    # Words that the question lacks may be the answer's, put another way.
    own = terms(rewrite).keys() - COMMON_TERMS.keys()
    if not news or kept(news, rewrite) or len(own - kept(own, question)) > 1:
        return False
    # Turning "Does it fit?" into a statement gives its answer. Turning "How does it fit?" does not.
    return bool(_OPEN_QUESTION.match(question)) or 3 * len(kept(asked, rewrite)) < len(asked)


def kept(stems: Iterable[str], text: str) -> set[str]:
    """Return the stems that a text has, if only clipped ("mic"), in full or one slip away."""
    plain, said = terms(text), _said(text)
    said |= {short for stem in plain for short in _clipped(stem)}
    return {
        stem
        for stem in stems
        if stem in said
        or any(short in plain for short in _clipped(stem))
        or (len(stem) > 4 and extractOne(stem, said, scorer=OSA.distance, score_cutoff=1))
    }


def _clipped(stem: str) -> tuple[str, ...]:
    return (stem[:3], stem[:4]) if len(stem) > 5 else ()


def _said(rewrite: str) -> set[str]:
    """Its terms, with neighbours joined as well, so that "ear buds" meets "earbuds"."""
    found = tokens(rewrite)
    joined = " ".join(a + b for a, b in pairwise(found) if len(a) > 1)
    return {*terms(rewrite), *terms(joined)}


def _gives_measure(asked: dict[str, str], rewrite: str, said: set[str]) -> bool:
    kinds = {kind for kind, names in _MEASURE_WORDS.items() if names.keys() & asked.keys()}
    if any(_MEASURE_WORDS[kind].keys() & said for kind in kinds):
        return True
    return bool(kinds) and any(found.kind in kinds for found in quantities(rewrite))
