"""First-person pronouns, for the seed rules and the rewrite checks alike."""

import re

_CANDIDATE = re.compile(
    r"(?<![\w@#&])"
    r"(?:i(?:['’](?:m|ve|d|ll)|m|ve)?|me|my(?:self)?|mine|we(?:['’](?:re|ve|d|ll))?|us"
    r"|our(?:s|selves)?)"
    r"(?![\w@&])",
    re.IGNORECASE,
)
_REACH = 24  # How many characters on either side can tell what a word means.

_NUMBERED = (
    "type|class|mark|mk|part|series|model|phase|level|grade|stage|gen|generation|version|volume"
    "|vol|chapter|episode|category|tier|group|size|war|act|section|division|zone|letter|vitamin"
)
_APPLE = "phone|pad|pod|mac|tune|touch|watch|cloud|book|home|robot"
_VERB = (
    r"am|was|have|had|do|did|can|could|would|will|should|need|want|got|get|bought|use|own|like"
    r"|think|know|saw|see|found|just|also|really|\w+ed|\w+n['’]?t"
)


def _after(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{pattern})\Z", re.IGNORECASE)


def _before(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


_IN_ADDRESS = _after(r"(?:www\.|://)\S*|\w\.(?:com|net|org)/\S*")
_NUMERAL = _after(rf"\b(?:{_NUMBERED}|core) |\w-")
_SUBJECT = _before(rf" (?:{_VERB})\b")
# What stands before and after a word when it is a name, a noun or a numeral.
_NOT_AFTER = {
    "i": _after(r"\b[a-z]\.|\b(?:dvi|uhs)[- ]"),
    "me": _after(r"\b(?:windows|win|despicable) "),
    "mine": _after(r"\b(?:a|an|the|land|coal|gold|salt|proximity)[ -]"),
    "us": _after(r"\b(?:the|r|non|among|of the|last of)['\"]?[ -]|\d ?"),
}
_NOT_BEFORE = {
    "i": _before(
        rf"\.[a-z]\b|/o\b|-(?:\d|beam|bolt)|[ -](?:{_APPLE})s?\b|,? ?(?:and|or|&|/|,) ?ii\b"
    ),
    "mine": _before(r"[ -]?(?:craft|cart|field|shaft)"),
    "us": _before(r" ?\$| (?:version|plug|dollar|size|region|outlet)s?\b"),
}


def first_person(text: str) -> list[str]:
    """Return a text's first-person pronouns as they are written, in order."""
    return [found[0] for found in _CANDIDATE.finditer(text) if _is_pronoun(found)]


def has_first_person(text: str) -> bool:
    return any(map(_is_pronoun, _CANDIDATE.finditer(text)))


def _is_pronoun(found: re.Match[str]) -> bool:
    word, key = found[0], found[0].lower()
    before = found.string[max(0, found.start() - _REACH) : found.start()]
    after = found.string[found.end() : found.end() + _REACH]
    if _IN_ADDRESS.search(before):
        return False
    if word in ("US", "IM") and not (before + after).isupper():
        return False
    if key == "i" and _NUMERAL.search(before):
        return bool(_SUBJECT.match(after))  # "the size I ordered", unlike "size I is"
    if key in _NOT_AFTER and _NOT_AFTER[key].search(before):
        return False
    return not (key in _NOT_BEFORE and _NOT_BEFORE[key].match(after))
