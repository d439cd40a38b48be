"""Numbers with their units, read so that "two feet", "2 ft" and "24 inches" are the same."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth"
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1000, "million": 1_000_000}
_COUNTS = {word: n for n, word in enumerate(_SMALL.split())} | {
    word: 10 * n for n, word in enumerate(_TENS.split(), 2)
}
# These can stand for a number, but too often do not for anyone to be held to them.
_LOOSE = {word: n for n, word in enumerate(_ORDINALS.split(), 1)} | {
    **dict.fromkeys(("a", "an", "single", "once"), 1),
    **dict.fromkeys(("both", "pair", "couple", "double", "dual", "twice", "twin", "ii"), 2),
    **{"triple": 3, "iii": 3, "quad": 4, "iv": 4, "half": 0.5, "quarter": 0.25},
}
_FRACTIONS = {"½": 0.5, "¼": 0.25, "¾": 0.75, "⅛": 0.125, "⅜": 0.375, "⅝": 0.625, "⅞": 0.875}

# For each kind of measure, the spellings of a unit and its size.
_MEASURES: dict[str, dict[str, float]] = {
    "length": {
        "inch inches in \" ” '' ’’ ″": 25.4,
        "foot feet ft ' ’ ′": 304.8,
        "yard yards yd yds": 914.4,
        "mile miles": 1_609_344,
        "mm millimeter millimeters millimetre millimetres": 1,
        "cm centimeter centimeters centimetre centimetres": 10,
        "m meter meters metre metres": 1000,
        "km kilometer kilometers kilometre kilometres": 1_000_000,
    },
    "weight": {
        "ounce ounces oz": 28.35,
        "pound pounds lb lbs": 453.6,
        "gram grams": 1,
        "mg milligram milligrams": 0.001,
        "kg kilo kilos kilogram kilograms": 1000,
    },
    "volume": {
        "ml milliliter milliliters": 1,
        "liter liters litre litres": 1000,
        "cup cups": 236.6,
        "quart quarts qt": 946.4,
        "gallon gallons gal": 3785.6,
    },
    "time": {
        "second seconds sec secs": 1,
        "minute minutes min mins": 60,
        "hour hours hr hrs": 3600,
        "day days": 86_400,
        "week weeks": 604_800,
        "month months": 2_628_000,
        "year years yr yrs": 31_536_000,
    },
    "data": {
        "mb megabyte megabytes": 1,
        "gb gig gigs gigabyte gigabytes": 1000,
        "tb terabyte terabytes": 1_000_000,
    },
    "voltage": {"v volt volts vac vdc": 1},
    "power": {"w watt watts": 1, "kw kilowatt kilowatts": 1000},
    "current": {"amp amps ampere amperes": 1, "ma milliamp milliamps": 0.001},
    "frequency": {"hz hertz": 1, "khz": 1e3, "mhz": 1e6, "ghz": 1e9},
    "money": {"$ dollar dollars bucks usd": 1, "cent cents": 0.01},
    "share": {"% percent": 1},
    "degrees": {"° degree degrees": 1},
}
_UNITS = {
    spelling: (kind, size)
    for kind, units in _MEASURES.items()
    for spellings, size in units.items()
    for spelling in spellings.split()
}

_NUMBER_WORD = "|".join([*_COUNTS, *_SCALES])
# "twenty five" and "two hundred" are one number each, where "two five-inch pans" holds two.
_GOES_ON = rf"(?:(?<=ty)|(?<=hundred)|(?<=thousand)|(?=[ -](?:{'|'.join(_SCALES)})))"
_NUMBER = re.compile(
    r"(?P<digits>\d{1,3}(?:,\d{3}){1,4}(?!\d)|\d{1,30}(?:\.\d{1,30})?|(?<![\w.])\.\d{1,30})"
    r"(?:(?:(?: and |[ -])(?P<top>\d\d?))?/(?P<bottom>[248]|3|16|32|64)(?!\d))?"
    rf"(?: ?(?P<sign>[{''.join(_FRACTIONS)}]))?(?P<thousands>k\b)?"
    rf"|(?P<lone_sign>[{''.join(_FRACTIONS)}])"
    rf"|\b(?P<words>(?:{_NUMBER_WORD})(?:{_GOES_ON}[ -](?:{_NUMBER_WORD})){{0,5}})\b"
    rf"|\b(?P<loose>{'|'.join(_LOOSE)})\b",
    re.IGNORECASE,
)
_AND_A_HALF = re.compile(r" and a half", re.IGNORECASE)
# "in" is a unit in "5in" and "5 in wide", but not in "5 in a box".
_UNIT = re.compile(
    r"""''|’’|["”″]| ["”″](?!\w)|['’′](?![a-wyz])| ?[%°]"""
    r"|in\b| in(?=[.,;)]|$| (?:x|by|long|wide|tall|high|deep)\b)"
    r"|(?: of)?(?: an?)?[ -]{0,2}(?!in\b)[a-z]+",
    re.IGNORECASE,
)
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d\d?(?!\d))")
_DIGITS = re.compile(r"\d{1,30}")
_ROUNDING = 0.02  # A conversion may be off by this share: 1 kg is 2.2 pounds.


@dataclass(frozen=True)
class Quantity:
    text: str
    value: float
    kind: str = ""  # Empty without a unit.
    unit_size: float = 1
    is_loose: bool = False


def quantities(text: str) -> Iterator[Quantity]:
    for found in _NUMBER.finditer(text):
        start, end, value = found.start(), found.end(), _value(found)
        if half := _AND_A_HALF.match(text, end):
            end, value = half.end(), value + 0.5
        after = _UNIT.match(text, end)
        unit = after[0].lower().replace("-", " ").split()[-1] if after else ""
        if text[start - 1 : start] == "$":
            start, unit = start - 1, "$"
        elif after and unit in _UNITS:
            end = after.end()
        is_loose = bool(found["loose"]) or text[start:end].lower() in ("zero", "one")
        yield Quantity(text[start:end], value, *_UNITS.get(unit, ("", 1)), is_loose)


def _value(found: re.Match[str]) -> float:
    if found["loose"]:
        return _LOOSE.get(found["loose"].casefold(), 1)
    if found["lone_sign"]:
        return _FRACTIONS[found["lone_sign"]]
    if found["words"]:
        return _spelled(found["words"].casefold())
    value = float(found["digits"].replace(",", ""))
    if found["top"]:
        value += int(found["top"]) / int(found["bottom"])
    elif found["bottom"]:
        value /= int(found["bottom"])
    return (value + _FRACTIONS.get(found["sign"], 0)) * (1000 if found["thousands"] else 1)


def _spelled(number: str) -> float:
    total = part = 0
    for word in re.split("[ -]", number):
        if word not in _SCALES:
            part += _COUNTS.get(word, 0)
        elif _SCALES[word] < 1000:
            part = (part or 1) * _SCALES[word]
        else:
            total, part = total + (part or 1) * _SCALES[word], 0
    return total + part


def unsupported(source: str, rewrite: str) -> tuple[Quantity, Quantity | None] | None:
    """Find a quantity that the source lacks, and its number with the source's unit, if any."""
    written = dict.fromkeys(found for found in quantities(rewrite) if not found.is_loose)
    if not written:
        return None
    given = list(dict.fromkeys(quantities(source)))
    if _DECIMAL_COMMA.search(source):
        given += quantities(_DECIMAL_COMMA.sub(".", source))
    # Parts of a number count too, for "2007-15", "4/8 GB" and "1.5.2".
    parts = {float(digits) for digits in _DIGITS.findall(source)} | {q.value for q in given}
    for quantity in written:
        if any(_is_same(quantity, other) for other in given):
            continue
        if twin := next((q for q in given if q.value == quantity.value and q.kind), None):
            return quantity, twin
        if not _is_made_of(quantity, parts):
            return quantity, None
    return None


def _is_same(one: Quantity, other: Quantity) -> bool:
    if not (one.kind and other.kind):
        return one.value == other.value and not (one.kind and other.is_loose and other.value == 1)
    if one.kind != other.kind:
        # The W of "15 W x 9 H" is a width, not watts.
        return one.value == other.value and one.kind == "length" and other.text[-1] in "wW"
    slack = 0 if one.unit_size == other.unit_size else _ROUNDING
    return math.isclose(one.value * one.unit_size, other.value * other.unit_size, rel_tol=slack)


def _is_made_of(quantity: Quantity, parts: set[float]) -> bool:
    if 1950 <= quantity.value < 2050 and not quantity.kind and quantity.value % 100 in parts:
        return True  # "an 07 Jeep"
    return quantity.value in parts and not quantity.kind
