"""What an aspect is. Light enough for a web process to import."""

import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import NamedTuple

from modeling.errors import InputError

NAME_LENGTH = 40
MOST_ASPECTS = 30
LABELS_TO_MEASURE = 100
LABELS_TO_FINE_TUNE = 500


@dataclass(frozen=True, slots=True)
class Definition:
    name: str
    description: str = ""
    examples: tuple[str, ...] = ()


class Label(NamedTuple):
    sentence: str
    aspect: str


def example_lines(text: str) -> tuple[str, ...]:
    return tuple(line.strip() for line in text.splitlines() if line.strip())


def hotel_aspects() -> list[Definition]:
    """Return the six aspects of hotel reviews, with their model-written examples."""
    listed = tomllib.loads(files("modeling.aspects").joinpath("hotel.toml").read_text("utf-8"))
    return [
        Definition(aspect["name"], aspect["description"], example_lines(aspect["examples"]))
        for aspect in listed["aspect"]
    ]


def parse_aspects(lines: Iterable[str]) -> list[Definition]:
    """Read aspects written as "name" or "name: description"."""
    parts = [line.partition(":") for line in lines if line.strip()]
    aspects = [Definition(tidy(name), tidy(description)) for name, _, description in parts]
    check_names([aspect.name for aspect in aspects])
    return aspects


def check_names(names: Sequence[str]) -> None:
    """Refuse a list of names that could not tell aspects apart."""
    if not 1 <= len(names) <= MOST_ASPECTS:
        raise InputError(f"There must be 1 to {MOST_ASPECTS} aspects, not {len(names)}.")
    seen = set()
    for name in names:
        if not name[:1].isalnum() or len(name) > NAME_LENGTH:
            raise InputError(
                f"“{name[: NAME_LENGTH + 10]}” cannot name an aspect. A name starts with a letter "
                f"or digit and has at most {NAME_LENGTH} characters."
            )
        if comparable(name) in seen:
            raise InputError(f"Two aspects cannot both be named “{name}”.")
        seen.add(comparable(name))


def tidy(text: str) -> str:
    return " ".join(text.split())


def comparable(text: str) -> str:
    """Return the form in which two names, or two sentences, count as the same."""
    return tidy(text).casefold()
