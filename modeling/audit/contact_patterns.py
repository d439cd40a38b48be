"""Where a text holds an e-mail address or a phone number."""

import re
from collections.abc import Iterator
from typing import NamedTuple

EMAIL = "e-mail address"
PHONE = "phone number"

# Every repeat is bounded, so that time grows only with the length of the text.
_AT = r"(?:@| ?[\[(]at[\])] ?)"
_DOT = r"(?:\.| ?[\[(]dot[\])] ?| dot )"
_EMAIL = re.compile(
    rf"(?<![\w.%+-])[\w.%+-]{{1,64}}"
    rf"(?:{_AT}(?:[\w-]{{1,63}}{_DOT}){{1,6}}[^\W\d_]{{2,24}}"
    rf"|(?: ?@ ?| at )[\w-]{{2,63}} dot (?:com|net|org|edu)"
    rf"| ?@ ?(?:gmail|yahoo|hotmail|outlook|aol|icloud) ?\. ?com)\b",
    re.IGNORECASE,
)
_EMAIL_HINTS = ("@", "at]", "at)", " dot ")
# "Breakfast@7.Then" and "60Hz@1080p.It" are sentences with a space missing.
_FIGURE_AFTER_AT = re.compile(r"@\d{1,4}[a-z]{0,3}\.(?!com\b|net\b)\w+$", re.IGNORECASE)

_GAP = r"[\s.\-‐-―]"
_PHONE_HINT = re.compile(r"[0-9](?:(?:\W{0,4}\d){6}|\W?8\d\d\W)")  # Quick, and most texts fail it.
_NORTH_AMERICAN = (
    rf"(?:\+?1{_GAP}{{0,3}})?(?:\([2-9]\d\d\){_GAP}{{0,3}}|[2-9]\d\d(?:{_GAP}{{1,3}}|/))"
    rf"[2-9]\d\d{_GAP}{{1,3}}\d{{4}}"
)
_FREE_CODE = r"8(?:00|33|44|55|66|77|88)"
_TOLL_FREE = (
    rf"1{_GAP}?\(?{_FREE_CODE}\)?{_GAP}?\d{{3}} ?\d{{3,4}}"
    # Spelled out, as in 1-800-FLOWERS. "800-WATT-MAX" is likelier than such a number with no 1.
    rf"|1{_GAP}?{_FREE_CODE}{_GAP}(?=[\d -]{{0,5}}[A-Z])"
    r"(?:\d{3} )?(?:[A-Z\d]-?){3,10}[A-Z\d]"
)
_INTERNATIONAL = r"\+[1-9](?:[\s.\-()]{0,2}\d){8,14}"
_WITH_TRUNK_ZERO = r"\(?0[1-9]\d{0,3}\)?[ -]\d{3,4}[ -]\d{4}|0[1-9](?:[ .]\d\d){4}|07\d{3} \d{6}"
_START = r"(?<![\w$€£+])(?<!\d[.,/-])"
# Scraped text can run on into its next word, as in "...9830Fax".
_END = r"(?:(?![\w%]|[.,-]\d)|(?=[A-Z][a-z]{2}))"
_SHAPED = re.compile(
    rf"{_START}(?:{_NORTH_AMERICAN}|{_TOLL_FREE}|{_INTERNATIONAL}|{_WITH_TRUNK_ZERO}){_END}"
)
_ANY_DIGITS = re.compile(rf"{_START}\d(?:[ .\-()]{{0,2}}\d){{6,13}}{_END}")
_SIZES = re.compile(r"\d\d0\W+\d\d0\W+\d{3}0|256\W+512\W+1024")
_DATE_OR_RANGE = re.compile(
    r"\d{4}([.-])\d\d?\1\d\d?|\d\d?([.-])\d\d?\2\d{4}|(?:19|20)\d\d ?- ?(?:19|20)\d\d"
    r"|\d{1,2}\.\d\d ?- ?\d{1,2}\.\d\d|\d+0 ?- ?\d+00"
)
_CALLING = re.compile(
    r"\b(?:call(?! of)|called|calling|(?:tele)?phone|tel|fax|whatsapp|dial|(?:hot|help).?line|"
    r"toll.free|contact|(?:text|reach) (?:me|us|them)|customer (?:service|support|care))"
    r"\b[^\d!?]{0,30}$",
    re.IGNORECASE,
)
_NUMBERING = re.compile(
    r"\b(?:model|part|item|order|serial|sku|upc|ean|isbn|asin|code|p/n|tracking|confirmation|"
    r"reservation|booking)\b(?:\W{0,3}(?:number|no|is)\b){0,2}\W{0,4}$",
    re.IGNORECASE,
)
_CONTEXT = 60


class Contact(NamedTuple):
    start: int
    end: int
    kind: str


def find(text: str) -> list[Contact]:
    """Return the contact details in a text, in order and without overlaps."""
    found: list[Contact] = []
    for contact in sorted([*emails(text), *_phones(text)], key=lambda c: (c.start, -c.end)):
        if found and contact.start < found[-1].end:
            found[-1] = found[-1]._replace(end=max(contact.end, found[-1].end))
        else:
            found.append(contact)
    return found


def masked(text: str) -> str:
    pieces, position = [], 0
    for start, end, kind in find(text):
        pieces += [text[position:start], f"[{kind}]"]
        position = end
    return "".join(pieces) + text[position:]


def emails(text: str) -> Iterator[Contact]:
    if any(map(text.lower().__contains__, _EMAIL_HINTS)):
        for match in _EMAIL.finditer(text):
            if not _FIGURE_AFTER_AT.search(match[0]):
                yield Contact(*match.span(), EMAIL)


def _phones(text: str) -> Iterator[Contact]:
    """A number counts by its shape, or by a word such as "call" before it."""
    if not _PHONE_HINT.search(text):
        return
    for match in _SHAPED.finditer(text):
        if not _follows(_NUMBERING, match) and not _SIZES.fullmatch(match[0]):
            yield Contact(*match.span(), PHONE)
    for match in _ANY_DIGITS.finditer(text):
        is_other = _follows(_NUMBERING, match) or _DATE_OR_RANGE.fullmatch(match[0])
        if _follows(_CALLING, match) and not is_other:
            yield Contact(*match.span(), PHONE)


def _follows(words: re.Pattern[str], match: re.Match[str]) -> bool:
    return bool(words.search(match.string, max(match.start() - _CONTEXT, 0), match.start()))
