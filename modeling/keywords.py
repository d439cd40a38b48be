"""The words that tell a reader what some sentences are about."""

from collections import Counter
from collections.abc import Sequence

from modeling.text import words

_FUNCTION_WORDS = """
    about above after again all also always and another any anything are around back because been
    before being between both but came can come could day days did does doing down during each
    either else enough even ever every everything few for from get getting give goes going got had
    has have having her here him his how however into its just least less let like lot made make
    many may might more most much must myself never next nor not nothing now off once one only onto
    other our ours out over own per pretty quite rather really said same say see she should since
    some something still such take than that the their them then there these they thing things
    this those though through too took two under until upon use used very want was way well went
    were what when where whether which while who whom why will with within without would yet you
    your
"""
FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split())


def content_words(text: str) -> list[str]:
    """Return a text's words that carry meaning, each once, in order."""
    found = (w for w in words(text) if len(w) > 2 and w.isalpha() and w not in FUNCTION_WORDS)
    return list(dict.fromkeys(found))


def key_words(
    own: Sequence[str], other: Sequence[str], *, shared: bool, limit: int = 8
) -> list[str]:
    """Return the most used words of `own`: first those also in `other`, or first those not."""
    counts = Counter(word for sentence in own for word in content_words(sentence))
    elsewhere = {word for sentence in other for word in content_words(sentence)}
    return sorted(counts, key=lambda word: ((word in elsewhere) != shared, -counts[word]))[:limit]
