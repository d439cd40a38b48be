"""The checks on a rewrite of a QA pair. They give the live feedback and the score alike."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rapidfuzz.distance import Indel

from modeling.qa.negation import PLAIN_NO, PLAIN_YES, negation_change
from modeling.qa.pronouns import first_person
from modeling.qa.quantities import quantities, unsupported
from modeling.qa.terms import excerpt, term, terms, tokens
from modeling.qa.topics import kept, leaves_out_answer, missed_words

COPIED_SHARE = 0.95

# A title or a label in quotation marks, and a web address, are not the annotator's own wording.
_NOT_WORDING = re.compile(r'(?<=\w )["“]\w[^"“”\n]{0,60}["”]|(?:https?://|www\.)\S*[\w/]')
_SPACES = re.compile(r"[^\S\n]+")
_OPENING = r"(?:\A|[.!?]\s|\n)\W{0,8}"
_YES_OR_NO = re.compile(
    rf"(?:{_OPENING}|[,;:] ?|\b(?:is|says?|so|but|and) )(?P<no>{PLAIN_NO})"
    rf"|\b(?P<yes>{PLAIN_YES})(?!(?:/| or |-or-)no\b)",
    re.IGNORECASE,
)
_AUXILIARY = r"(?:is|are|was|were|does|do|did|can|could|will|would|should|has|have)(?:n['’]?t)?"
_SUBJECT = r"(?:it|this|that|these|those|they|there|the|you|i|we|any(?:one|body)|some(?:one|body))"
_INTERROGATIVE = re.compile(
    rf"{_OPENING}(?P<words>"
    # "Do the update first" and "Should you need one" are statements.
    rf"(?!do (?:it|this|that|the)\b|have (?:it|this|that|the|some\w+)\b|should you\b)"
    rf"{_AUXILIARY} {_SUBJECT}"
    rf"|(?:what|which|who|how)(?: (?!{_SUBJECT}\b)\w{{1,20}}){{0,3}}? {_AUXILIARY}"
    rf"|(?:when|where|why) {_AUXILIARY}|(?:what|where|who|how)['’]s)\b",
    re.IGNORECASE,
)
# "The cable fits" and "The cables fit" both have a word that ends in s.
_MAY_BE_VERB = re.compile(
    rf"{_AUXILIARY}|\w+'\w+|(?!this|yes)\w+(?:[^s]s|ed)|you|they|i|we|it|can ?not|may|might|must"
    r"|had|came|fit|work|use|made|sold"
)
_BARE_PRONOUN = re.compile(
    rf"\W*(?:(?:{PLAIN_YES}|{PLAIN_NO})\W+)?(?P<word>(?:its?|they)(?:['’]\w+)?)\b"
    # The "it" of "It is possible to" stands for nothing, so no name could replace it.
    r"(?!(?: is| isn['’]t| would be| may be)?(?: not)? (?:(?:im)?possible|recommended|advis\w+"
    r"|best to|necessary to|unclear|unknown|important|depends|takes .{1,30} to)\b)",
    re.IGNORECASE,
)
_ASKS_AMOUNT = re.compile(
    r"\bhow (?:(?P<count>many)|much|long|tall|high|wide|deep|thick|big|heavy)\b", re.IGNORECASE
)


@dataclass(frozen=True)
class Fault:
    code: str
    message: str


@dataclass(frozen=True)
class _Draft:
    question: str
    answer: str
    text: str
    wording: str
    missed: list[str]


def _copied(draft: _Draft) -> str | None:
    share, source = _nearest_copy(draft.question, draft.answer, draft.text)
    if share < COPIED_SHARE:
        return None
    return (
        f"“{excerpt(draft.text)}” repeats the {source} nearly word for word. "
        "Say in your own words what the question and answer tell a buyer."
    )


def _yes_no(draft: _Draft) -> str | None:
    if not (found := _YES_OR_NO.search(draft.wording)):
        return None
    word = found["yes"] or found["no"]
    return f"Take out “{word}” and state the fact itself: readers will not see the question."


def _question(draft: _Draft) -> str | None:
    if found := _INTERROGATIVE.search(draft.wording):
        return f"“{found['words']}” opens a question. Turn it into a statement."
    before, mark, _ = draft.wording.partition("?")
    ending = " ".join(before.split()[-4:])[-60:]
    if mark:
        return f"“{ending}?” is still a question. Turn it into a statement."
    if _is_fragment(draft):
        return f"“{excerpt(draft.text)}” is not a full sentence. Say what the item is or does."
    return None


def _is_fragment(draft: _Draft) -> bool:
    """Whether a text is too short for a claim, short and without a verb, or a list of key words."""
    found = [token for token in tokens(draft.text) if token[0].isalpha()]
    if not "".join(found).isascii():
        return False  # Other languages have other verbs, and some have no spaces.
    lacks_verb = len(found) < 6 and not any(map(_MAY_BE_VERB.fullmatch, found))
    is_list = all(map(term, found)) and set(found) <= set(tokens(draft.question))
    return len(found) < 3 or lacks_verb or is_list


def _first_person(draft: _Draft) -> str | None:
    if not (found := first_person(draft.wording)):
        return None
    return f"Take out {_quoted(found, 'and')}: write about the item, not about a person."


def _bare_pronoun(draft: _Draft) -> str | None:
    if not (found := _BARE_PRONOUN.match(draft.text)):
        return None
    return f"Name the item in place of “{found['word']}”, as in “This controller” or “The cables”."


def _off_topic(draft: _Draft) -> str | None:
    if not draft.missed:
        return None
    return f"Say what the question was about: nothing here mentions {_quoted(draft.missed, 'or')}."


def _changed_fact(draft: _Draft) -> str | None:
    if changed := unsupported(f"{draft.question}\n{draft.answer}", draft.text):
        written, given = changed
        if given:
            return f"You wrote “{written.text}”, but the source says “{given.text}”. Keep its unit."
        return f"“{written.text}” is not in the question or the answer. Keep their numbers."
    if turned := negation_change(draft.question, draft.answer, draft.text):
        return f"{turned} Keep the meaning the same."
    return _lost_fact(draft)


def _lost_fact(draft: _Draft) -> str | None:
    if asked := _ASKS_AMOUNT.search(draft.question):
        amounts = (q for q in quantities(draft.answer) if q.kind or asked["count"])
        given = next((q for q in amounts if not q.is_loose), None)
        if given and all(q.text.lower() in ("a", "an") for q in quantities(draft.text)):
            return f"The question asks for an amount. Keep the answer’s “{given.text}”."
    # Without this fault, the less a rewrite said, the better it would score.
    if leaves_out_answer(draft.question, draft.answer, draft.text, is_off_topic=bool(draft.missed)):
        return f"Keep what the answer says: “{excerpt(draft.answer)}”."
    return None


def _quoted(found: Sequence[str], conjunction: str) -> str:
    *rest, last = [f"“{excerpt(word)}”" for word in list(dict.fromkeys(found))[:4]]
    return f"{', '.join(rest)} {conjunction} {last}" if rest else last


# The six criteria of Hsu et al. (2022), section 3.1, and then our own.
_CHECKS: dict[str, tuple[str, Callable[[_Draft], str | None]]] = {
    "copied": ("In your own words", _copied),
    "yes_no": ("No “yes” or “no” as an answer", _yes_no),
    "question": ("A full statement, not a question", _question),
    "first_person": ("No “I” or “we”", _first_person),
    "bare_pronoun": ("Names the item", _bare_pronoun),
    "off_topic": ("Says what was asked about", _off_topic),
    "changed_fact": ("Keeps numbers, units and meaning", _changed_fact),
}
CHECKS = {code: label for code, (label, _) in _CHECKS.items()}


def check_rewrite(question: str, answer: str, rewrite: str) -> list[Fault]:
    """Return at most one fault a check, in the order of CHECKS. Their number is the score."""
    question, answer, rewrite = (_SPACES.sub(" ", text) for text in (question, answer, rewrite))
    wording = _NOT_WORDING.sub("…", rewrite)
    draft = _Draft(question, answer, rewrite, wording, missed_words(question, answer, rewrite))
    messages = ((code, check(draft)) for code, (_, check) in _CHECKS.items())
    return [Fault(code, message) for code, message in messages if message]


def copied_share(question: str, answer: str, rewrite: str) -> float:
    """Return how near a rewrite is to a copy of the question, the answer or both, from 0 to 1.

    That is their longest common subsequence of words over their mean length. Over the rewrite's
    length alone, every faithful shortening would be a full copy.
    """
    return _nearest_copy(question, answer, rewrite)[0]


def _nearest_copy(question: str, answer: str, rewrite: str) -> tuple[float, str]:
    asked, answered, written = tokens(question), tokens(answer), tokens(rewrite)
    sources = {"answer": answered, "question": asked, "question and answer": asked + answered}
    shares = {name: Indel.normalized_similarity(text, written) for name, text in sources.items()}
    nearest = max(shares, key=shares.__getitem__)
    return shares[nearest] if written else 0.0, nearest


def kept_share(question: str, answer: str, rewrite: str) -> float:
    """Return the share of the pair's content words that a rewrite keeps, from 0 to 1."""
    given = terms(f"{question}\n{answer}").keys()
    return len(kept(given, rewrite)) / max(len(given), 1)


def is_poor(faults: Sequence[Fault]) -> bool:
    """Whether a rewrite counts towards stopping its author. One slip of style does not."""
    return len(faults) > 1 or any(fault.code in ("copied", "question") for fault in faults)
