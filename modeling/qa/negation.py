"""Whether a rewrite affirms what its source denies, or the reverse."""

import re
from dataclasses import dataclass

from modeling.qa.terms import excerpt, terms

_NEGATION = re.compile(
    r"(?<![^\W_])(?:(?<!yes/)no(?!\. ?\d| ?#| matter| doubt| wonder)|not(?! only| just)|never"
    r"|none|neither|nor|nothing|nope|cannot|[a-z]{1,8}n['’]t"
    r"|(?:do|does|did|is|are|was|wo|ca|would|could|should|has|have)nt)(?![^\W_])",
    re.IGNORECASE,
)
# Other ways to deny or limit, which a rewrite may fairly trade for "not".
_IMPLIED = re.compile(
    r"\b(?:without|only|just|lack\w*|instead|rather|except|too|non\w*|un(?!it|der|til|iv)\w{4,}"
    r"|in(?:compat|suffic|correct|access|expens)\w*|impossible|\w{3,}less|free|doubt\w*|hardly"
    r"|separate\w*|seperate\w*|avoid\w*|prevent\w*|fail\w*|exclu\w+|missing|sorry|negative|nah"
    r"|zero|wrong|despite|than|different\w*)\b",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(
    r"(?!(?<=\bno)\. \d)[.!?;:,](?!\d)|\n| - "
    r"|\b(?:but|however|although|though|because|since|so|while|whereas|which|as long as)\b"
    r"|\b(?=(?:if|unless|when|at no|with no|as (?:it|they))\b)|\((?=not?\b)"
    # The "not" of "by the minute not by distance" denies only what follows it.
    r"|(?<!\bis)(?<!\bare)(?<!\bwas)(?<!['’]s)(?<!\bits) (?=not (?:an?|the|by|for|with|in|on)\b)"
    r"|\band(?= (?:\w{1,20} ){0,2}(?:not?|never|\w{1,8}n['’]t)\b)",
    re.IGNORECASE,
)
# A "no" that answers, unlike those of "No strap is included" and "No. 2 pencils".
PLAIN_NO = (
    r"(?:nope|nah)\b|no(?=\s*(?:[,!;:…]|-\W|\.(?! ?\d)|$)"
    r"|\s+(?:it|its|this|that|they|these|those|the|there|you|i|we|not|but|sorry)\b)"
)
PLAIN_YES = r"(?:yes+|yea[hp]?|yah|yep|yup)\b"
_VERDICT = re.compile(
    rf"\W*(?:(?:hi|hello|sorry|unfortunately|sadly)\W+)?(?:(?P<no>{PLAIN_NO})|{PLAIN_YES})",
    re.IGNORECASE,
)
_HEDGE = re.compile(
    r"\b(?:not (?:sure|certain|know|tell|only|just)|no idea|why not|or not)"
    r"|\b(?:no|not(?: be)? an?) (?:problem|issue)"
    r"|n['’]?t (?:know|tell|sure)|^(?:if|unless|when)\b",
    re.IGNORECASE,
)
# "A, not B" and "not B: it is A" deny B only to set off A.
_CONTRAST = re.compile(
    r"(?:[,(–—-]|\band|\bbut) ?not\b"
    r"|(?:\bnot|n['’]t)\b[^.!?]{1,60}(?:[:;–—]| - |\bbut\b|, (?:it|they)\b)",
    re.IGNORECASE,
)
_SAME_CLAIM = 0.6  # Dice's coefficient over two clauses' terms.
_MARGIN = 0.15


@dataclass(frozen=True)
class _Claim:
    text: str
    terms: frozenset[str]
    denial: str = ""  # The word that negates it.
    denied: str = ""  # The first term after that word.
    is_clear: bool = True


def is_negative(text: str) -> bool:
    return bool(_NEGATION.search(text))


def negation_change(question: str, answer: str, rewrite: str) -> str | None:
    """Say how a rewrite turns its source round, if it seems to."""
    opening = _VERDICT.match(answer)
    asked = _implied(question)
    given = _claims(answer[opening.end() if opening else 0 :], asked)
    given += [_verdict(question, opening)] if opening else []
    # "Is it glossy?" "It is matt." leaves "glossy" open to be denied.
    passed_over = set() if opening else terms(question).keys() - terms(answer).keys()
    written = _claims(rewrite, asked)
    clear = [claim for claim in written if claim.is_clear and claim.denied not in passed_over]
    only_affirms = all(claim.is_clear and not claim.denial for claim in written)
    for claim in clear:
        opposite = _opposite(claim, given) or _affirmed(claim, given)
        if opposite := opposite or (_denied(claim, given) if only_affirms else None):
            said = excerpt(opposite.text)
            return f"You wrote “{excerpt(claim.text)}”, but the answer says “{said}”."
    source = f"{question}\n{answer}"
    if _implied(source) - _implied(rewrite) or is_negative(source) or _CONTRAST.search(rewrite):
        return None
    added = next((claim.denial for claim in clear if claim.denial), None)
    return added and f"You wrote “{added}”, but the question and answer deny nothing."


def _implied(text: str) -> set[str]:
    return set(_IMPLIED.findall(text.lower()))


def _claims(text: str, asked: set[str]) -> list[_Claim]:
    clauses = dict.fromkeys(clause.strip() for clause in _CLAUSE_END.split(text))
    return [_claim(clause, asked) for clause in clauses if clause]


def _claim(clause: str, asked: set[str]) -> _Claim:
    own, is_hedged = frozenset(terms(clause)), bool(_HEDGE.search(clause))
    if denial := _NEGATION.search(clause):
        denied = next(iter(terms(clause[denial.end() :])), "")
        return _Claim(clause, own, denial[0], denied, not is_hedged)
    # A "wireless" that the question holds is what was asked about, and stands for no "not".
    return _Claim(clause, own, is_clear=not (is_hedged or _implied(clause) - asked))


def _verdict(question: str, opening: re.Match[str]) -> _Claim:
    """An opening "yes" or "no" makes a claim of the first thing asked."""
    asked = question.partition("?")[0]
    is_clear = not is_negative(asked)  # "Doesn't it fit?" "No" could mean either.
    return _Claim(opening[0], frozenset(terms(asked)), opening["no"] or "", is_clear=is_clear)


def _opposite(claim: _Claim, given: list[_Claim]) -> _Claim | None:
    """Find a claim in much the same words that says the reverse, unless one as near agrees."""
    agreeing, opposing, opposite = 0.0, 0.0, None
    for other in given:
        if shared := len(claim.terms & other.terms):
            likeness = 2 * shared / (len(claim.terms) + len(other.terms))
            if bool(other.denial) == bool(claim.denial) or not other.is_clear:
                agreeing = max(agreeing, likeness)
            elif likeness > opposing:
                opposing, opposite = likeness, other
    return opposite if opposing >= max(_SAME_CLAIM, agreeing + _MARGIN) else None


def _affirmed(claim: _Claim, given: list[_Claim]) -> _Claim | None:
    """Find where the source affirms what a claim denies, if it never does otherwise."""
    about = [other for other in given if claim.denied in other.terms]
    denials = [other for other in given if other.denial]
    if not about or any(other.denial or not other.is_clear for other in about):
        return None
    # A bare "it does not" could be about anything.
    is_open = any(not other.terms or other.terms & claim.terms for other in denials)
    return None if is_open else about[0]


def _denied(claim: _Claim, given: list[_Claim]) -> _Claim | None:
    """Find a denial that a claim restates as a fact."""
    affirmed = {term for other in given if not other.denial for term in other.terms}
    for other in given:
        only_denied = other.terms - affirmed
        at_stake = {other.denied} & only_denied if other.denied else only_denied
        if other.denial and other.is_clear and at_stake and at_stake <= claim.terms:
            return other
    return None
