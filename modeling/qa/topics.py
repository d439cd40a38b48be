"""Whether a rewrite speaks of what was asked and answered."""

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


def missed_words(question: str, answer: str, rewrite: str) -> list[str]:
    """Return the words that say what was asked, if the rewrite takes up none of them."""
    asked, said = terms(question), _said(rewrite)
    topic = {stem: word for stem, word in asked.items() if stem not in COMMON_TERMS} or asked
    if _meets(topic, said) or _gives_measure(asked, rewrite, said):
        return []
    # "Does it work with a Galaxy?" is fairly answered by "works with any Android phone".
    common = COMMON_TERMS.keys()
    if common & asked.keys() and common & said and terms(answer).keys() & (said - common):
        return []
    return list(topic.values())


def leaves_out_answer(answer: str, rewrite: str) -> bool:
    return not _meets(terms(answer).keys() - COMMON_TERMS.keys(), _said(rewrite))


def _said(rewrite: str) -> set[str]:
    """Its terms, with neighbours joined as well, so that "ear buds" meets "earbuds"."""
    found = tokens(rewrite)
    joined = " ".join(a + b for a, b in pairwise(found) if len(a) > 1)
    return {*terms(rewrite), *terms(joined)}


def _meets(stems: Iterable[str], said: set[str]) -> bool:
    """Rewrites mend spelling, so a long stem may be one slip away."""
    return any(
        stem in said
        or (len(stem) > 4 and extractOne(stem, said, scorer=OSA.distance, score_cutoff=1))
        for stem in stems
    )


def _gives_measure(asked: dict[str, str], rewrite: str, said: set[str]) -> bool:
    kinds = {kind for kind, names in _MEASURE_WORDS.items() if names.keys() & asked.keys()}
    if any(_MEASURE_WORDS[kind].keys() & said for kind in kinds):
        return True
    return bool(kinds) and any(found.kind in kinds for found in quantities(rewrite))
