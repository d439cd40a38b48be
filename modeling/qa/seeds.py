"""Which QA pairs can be seeds, and in what order they are drawn."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b

from modeling.qa.pronouns import has_first_person
from modeling.text import count_words, words


@dataclass(frozen=True)
class SeedRules:
    """The defaults are those of Hsu et al. (2022). Tokens are counted over the whole pair."""

    min_tokens: int = 5
    max_tokens: int = 150
    drop_first_person: bool = True
    seeds: int = 8
    min_seeds: int = 8
    seed: int = 0


def question_key(question: str) -> str:
    """Questions that differ only in case, spacing or punctuation are the same question."""
    return " ".join(words(question)) or question


def rejection(question: str, answer: str, rules: SeedRules) -> str | None:
    """Name the first rule that removes a pair: "too_short", "too_long" or "first_person"."""
    tokens = count_words(question) + count_words(answer)
    if tokens < rules.min_tokens:
        return "too_short"
    if tokens > rules.max_tokens:
        return "too_long"
    if rules.drop_first_person and (has_first_person(question) or has_first_person(answer)):
        return "first_person"
    return None


def draw_order(pairs: Sequence[tuple[str, str]], *, product: str, seed: int) -> list[int]:
    """Return the indexes of (question, answer) pairs in the order in which to draw them.

    A pair's place comes from its own text, so adding or removing one leaves the rest in order.
    """

    def lot(index: int) -> bytes:
        ticket = "\0".join((str(seed), product, *pairs[index]))
        return blake2b(ticket.encode(errors="surrogatepass"), digest_size=16).digest()

    return sorted(range(len(pairs)), key=lot)
