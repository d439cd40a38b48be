"""The words and stems that metrics count."""

import unicodedata
from functools import lru_cache

import regex

from modeling.metrics.porter import stemmer

# Scripts written without spaces count by the character. Marks belong to their word, as in Hindi.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_LETTER = r"[\p{L}\p{N}]"
_WORD = regex.compile(
    rf"[{_LETTER}&&{_UNSPACED}]\p{{M}}*|{_LETTER}[[{_LETTER}--{_UNSPACED}]\p{{M}}]*", regex.V1
)
_ASCII_WORDS = bytes(ord(c.lower() if c.isalnum() else " ") for c in map(chr, range(128))).ljust(
    256
)
_LONGEST_UNSTEMMED = 3
_LONGEST_STEMMED = 100  # Longer is no word, and the stemmer recurses on a run of "y".


def split(text: str) -> list[str]:
    """Return the lower-cased runs of letters and digits: as in ROUGE, "isn't" is two."""
    if text.isascii():  # The same result, several times sooner.
        return text.encode().translate(_ASCII_WORDS).decode().split()
    return _WORD.findall(unicodedata.normalize("NFC", text.lower()))


@lru_cache(maxsize=1 << 17)
def stem(word: str) -> str:
    return stemmer()(word) if _LONGEST_UNSTEMMED < len(word) <= _LONGEST_STEMMED else word


def stems(text: str) -> list[str]:
    return list(map(stem, split(text)))
