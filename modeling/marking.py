"""Whether a text is an honest attempt at a writing task. Words are compared, not meanings."""

from collections.abc import Iterable, Sequence

from rapidfuzz.distance import Indel

from modeling.qa.terms import terms, tokens

RUN = 5  # words in a row
PASTED_SHARE, FEWEST_PASTED = 0.85, 10  # A shorter text can match by chance.
UNCHANGED_SHARE = 0.95
FRESH_PHRASES = 0.5
# The more words the material has, the more of any text's it holds by chance.
LEAST_GROUNDED, GROUNDED_A_TERM = 0.15, 1 / 800
# Any summary may use these, whatever its sources say.
_REPORTING = terms("reviewers guests visitors customers people found describe mention report")


def repetition(text: str) -> str | None:
    phrases = _runs(tokens(text), 3)
    is_fresh = len(set(phrases)) >= FRESH_PHRASES * len(phrases)
    return None if is_fresh else "It says the same thing over and over."


def pasting(text: str, sources: Iterable[str]) -> str | None:
    words = tokens(text)
    # A source that is shorter than a run counts whole.
    known = {run for s in map(tokens, sources) for run in _runs(s, RUN) or [tuple(s)]}
    copied = {
        at + step
        for length in range(2, RUN + 1)
        for at, run in enumerate(_runs(words, length))
        if run in known
        for step in range(length)
    }
    is_pasted = len(words) >= FEWEST_PASTED and len(copied) >= PASTED_SHARE * len(words)
    return "It is copied from the source, not put in your own words." if is_pasted else None


def no_change(text: str, given: str) -> str | None:
    is_same = Indel.normalized_similarity(tokens(text), tokens(given)) >= UNCHANGED_SHARE
    return "It is the text that you were given, almost unchanged." if is_same else None


def straying(text: str, material: Iterable[str], *, share: float = 0.3) -> str | None:
    """This share of a text's content words must be in the material; less, where that is short."""
    said, known = _content(text), _content("\n".join(material))
    needed = min(LEAST_GROUNDED + GROUNDED_A_TERM * len(known), share)
    is_grounded = bool(said) and len(said & known) >= needed * len(said)
    return None if is_grounded else "Most of it is not about what the source says."


def thinness(text: str, models: Sequence[str], *, share: float) -> str | None:
    """A text must have this share of the content words of one good text at least."""
    said = _content(text)
    is_enough = any(len(said & wanted) >= share * len(wanted) for wanted in map(_content, models))
    return None if is_enough else "It leaves out nearly all that matters."


def _content(text: str) -> set[str]:
    return terms(text).keys() - _REPORTING.keys()


def _runs(words: list[str], length: int) -> list[tuple[str, ...]]:
    return [tuple(words[at : at + length]) for at in range(len(words) - length + 1)]
