"""The words and stems that metrics count."""

import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache

import regex

# Scripts written without spaces count by the character. Marks belong to their word, as in Hindi.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_LETTER = r"[\p{L}\p{N}]"
_WORD = regex.compile(
    rf"[{_LETTER}&&{_UNSPACED}]\p{{M}}*|{_LETTER}[[{_LETTER}--{_UNSPACED}]\p{{M}}]*", regex.V1
)
_ASCII_WORDS = bytes(ord(c.lower() if c.isalnum() else " ") for c in map(chr, range(128))).ljust(
    256
)
_PUNCTUATION = regex.compile(r"[\p{P}\p{S}]")
_LONGEST_UNSTEMMED = 3
_LONGEST_STEMMED = 100  # Longer is no word, and the stemmer recurses on a run of "y".


def split(text: str) -> list[str]:
    """Return the lower-cased runs of letters and digits: as in ROUGE, "isn't" is two."""
    if text.isascii():  # The same result, several times sooner.
        return text.encode().translate(_ASCII_WORDS).decode().split()
    return _WORD.findall(unicodedata.normalize("NFC", text.lower()))


@cache
def _stemmer() -> Callable[[str], str]:
    """Published ROUGE figures rest on NLTK's Porter; Snowball's moves scores by about 0.1."""
    from nltk.stem.porter import PorterStemmer  # here, since NLTK takes a second to load

    return PorterStemmer().stem


@lru_cache(maxsize=1 << 17)
def stem(word: str) -> str:
    return _stemmer()(word) if _LONGEST_UNSTEMMED < len(word) <= _LONGEST_STEMMED else word


def stems(text: str) -> list[str]:
    return list(map(stem, split(text)))


def stems_and_punctuation(text: str) -> list[str]:
    """Return a text's stems, then its marks of punctuation."""
    return stems(text) + _PUNCTUATION.findall(text)
