"""The words and stems that metrics count."""

import unicodedata

import regex

from modeling.metrics import porter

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
_LONGEST_STEMMED = 100  # Longer is no word.
_STEMS_KEPT = 1 << 17


def split(text: str) -> list[str]:
    """Return the lower-cased runs of letters and digits: as in ROUGE, "isn't" is two."""
    if text.isascii():  # The same result, several times sooner.
        return text.encode().translate(_ASCII_WORDS).decode().split()
    return _WORD.findall(unicodedata.normalize("NFC", text.lower()))


class _Stems(dict[str, str]):
    """The stems of the words met lately. A plain look-up takes a third of `lru_cache`'s time."""

    def __missing__(self, word: str) -> str:
        if len(self) >= _STEMS_KEPT:
            self.clear()
        is_stemmed = _LONGEST_UNSTEMMED < len(word) <= _LONGEST_STEMMED
        self[word] = found = porter.stem(word) if is_stemmed else word
        return found


_STEMS = _Stems()
stem, forget_stems = _STEMS.__getitem__, _STEMS.clear


def stems(text: str) -> list[str]:
    return list(map(stem, split(text)))


def stems_and_punctuation(text: str) -> list[str]:
    """Return a text's stems, then its marks of punctuation."""
    return stems(text) + _PUNCTUATION.findall(text)
