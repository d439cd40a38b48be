"""Reading hotels.toml."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path

_SENTENCE = re.compile(r"\{(\w+)(=?)(\??)\} ([^{]*[^{ ])")


@dataclass(frozen=True)
class Opinion:
    text: str
    aspect: str
    is_common: bool
    is_borderline: bool


@dataclass(frozen=True)
class Hotel:
    name: str
    reviews: list[list[Opinion]]


@dataclass(frozen=True)
class Pair:
    region: str
    reached: str  # "labelling", "writing" or "finished"
    hotels: list[Hotel]
    writers: list[dict[str, dict[str, str]]]  # each writer's pieces, by part and aspect

    @property
    def opinions(self) -> dict[str, Opinion]:
        return {o.text: o for hotel in self.hotels for review in hotel.reviews for o in review}


def load() -> list[Pair]:
    entries = tomllib.loads(Path(__file__).with_name("hotels.toml").read_text(encoding="utf-8"))
    return [
        Pair(
            entry["region"],
            entry["reached"],
            [Hotel(entry[s]["name"], list(map(_opinions, entry[s]["reviews"]))) for s in "ab"],
            entry["writers"],
        )
        for entry in entries["pairs"]
    ]


def _opinions(review: str) -> list[Opinion]:
    return [
        Opinion(text, aspect, bool(common), bool(borderline))
        for aspect, common, borderline, text in _SENTENCE.findall(review)
    ]
