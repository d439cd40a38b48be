"""Porter's stemmer (1980), with the departures that NLTK makes from it.

Published ROUGE figures rest on NLTK's, and Snowball's moves scores by about 0.1. NLTK's own takes a
second to load, and then half of the time of scoring short texts. Tests hold this one equal to it.
"""

_IRREGULAR = {
    **{word: word for word in ("sky", "news", "howe", "proceed", "exceed", "succeed")},
    **{word + s: word for word in ("inning", "outing", "canning") for s in ("", "s")},
    **{"skies": "sky", "dying": "die", "lying": "lie", "tying": "tie"},
}
_DERIVED = {
    **{"ational": "ate", "tional": "tion", "enci": "ence", "anci": "ance", "izer": "ize"},
    **{"bli": "ble", "alli": "al", "entli": "ent", "eli": "e", "ousli": "ous", "fulli": "ful"},
    **{"ization": "ize", "ation": "ate", "ator": "ate", "alism": "al", "iveness": "ive"},
    **{"fulness": "ful", "ousness": "ous", "aliti": "al", "iviti": "ive", "biliti": "ble"},
}
_INNER = {
    **{"icate": "ic", "ative": "", "alize": "al", "iciti": "ic", "ical": "ic"},
    **{"ful": "", "ness": ""},
}
_LAST = "al ance ence er ic able ible ant ement ment ent ou ism ate iti ous ive ize"


class _Step:
    """Replaces the longest of its endings, if the rest of the word measures enough."""

    def __init__(self, replacements: dict[str, str], least_measure: int) -> None:
        self.endings = tuple(sorted(replacements, key=len, reverse=True))
        self._replacements = replacements
        self._least_measure = least_measure

    def apply(self, word: str) -> str:
        if not word.endswith(self.endings):
            return word
        ending = next(filter(word.endswith, self.endings))
        rest = word.removesuffix(ending)
        return rest + self._replacements[ending] if _measure(rest) >= self._least_measure else word


_STEP_2, _STEP_3 = _Step(_DERIVED, 1), _Step(_INNER, 1)
_STEP_4 = _Step(dict.fromkeys(_LAST.split(), ""), 2)


def stem(word: str) -> str:
    """Stem a lower-cased word of three letters or more."""
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    word = _uninflected(_singular(word))
    if word.endswith("y") and len(word) > 2 and _shape(word[:-1]).endswith("c"):
        word = word[:-1] + "i"
    return _tidied(_step_4(_STEP_3.apply(_step_2(word))))


def _singular(word: str) -> str:
    if not word.endswith("s") or word.endswith("ss"):
        return word
    loses_two = word.endswith("sses") or (word.endswith("ies") and len(word) != 4)
    return word[:-2] if loses_two else word[:-1]


def _uninflected(word: str) -> str:
    if not word.endswith(("ed", "ing")):
        return word
    if word.endswith("ied"):
        return word[:-1] if len(word) == 4 else word[:-2]
    if word.endswith("eed"):
        return word[:-1] if _measure(word[:-3]) else word
    rest = word[:-2] if word.endswith("ed") else word[:-3]
    shape = _shape(rest)
    if "v" not in shape:
        return word
    if rest[-2:] == rest[-1] * 2 and shape.endswith("c"):
        return rest if rest.endswith(("l", "s", "z")) else rest[:-1]
    return rest + "e" if rest.endswith(("at", "bl", "iz")) or _is_short(rest, shape) else rest


def _step_2(word: str) -> str:
    if word.endswith("logi"):
        return word[:-1] if _measure(word[:-3]) else word
    shorter = _STEP_2.apply(word)
    return _STEP_2.apply(shorter) if word.endswith("alli") and shorter != word else shorter


def _step_4(word: str) -> str:
    if word.endswith(("sion", "tion")):
        return word[:-3] if _measure(word[:-3]) > 1 else word
    return _STEP_4.apply(word)


def _tidied(word: str) -> str:
    if word.endswith("e"):
        shape = _shape(word[:-1])
        if "vc" in shape and not _is_short(word[:-1], shape):
            word = word[:-1]
    return word[:-1] if word.endswith("ll") and _measure(word[:-1]) > 1 else word


def _shape(word: str) -> str:
    """Write v for each vowel and c for each consonant. A y is a vowel after a consonant."""
    shape = ""
    for letter in word:
        shape += "v" if letter in "aeiou" or (letter == "y" and shape[-1:] == "c") else "c"
    return shape


def _measure(word: str) -> int:
    return _shape(word).count("vc")


def _is_short(word: str, shape: str) -> bool:
    """Whether it is one closed syllable, as "hop" is."""
    closed = shape == "vc" or (shape.endswith("cvc") and word[-1] not in "wxy")
    return closed and shape.count("vc") == 1
