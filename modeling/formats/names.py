"""Column names as people spell them, and text as a database can hold it."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Sequence

_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")


def plain(name: str) -> str:
    """Return a name without case or punctuation: `Hotel_Name` and `hotel name` are one."""
    return _NOT_ALPHANUMERIC.sub("", unicodedata.normalize("NFKC", name).casefold())


def find_column(columns: Sequence[str], accepted: Iterable[str]) -> str | None:
    """Return the column that has the earliest of the accepted names."""
    by_name = {plain(column): column for column in reversed(columns)}
    for name in accepted:
        if name in columns:
            return name
        if plain(name) in by_name:
            return by_name[plain(name)]
    return None


def listed(names: Sequence[str], most: int = 30) -> str:
    shown = ", ".join(name[:60] for name in names[:most]) or "none"
    return f"{shown} and {len(names) - most:,} more" if len(names) > most else shown


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def storable(text: str) -> str:
    """Drop NUL, which PostgreSQL refuses, and mark half an emoji, which UTF-8 cannot hold."""
    if not text.isascii():
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text.replace("\0", "")


def id_from_text(text: str) -> str:
    """Return the id of a review or question that came without one."""
    return hashlib.blake2b(text.encode(), digest_size=8).hexdigest()


def pair_id(question: str, answer: str) -> str:
    """Return the id of a QA pair that came without one."""
    return id_from_text(f"{question}\0{answer}")
