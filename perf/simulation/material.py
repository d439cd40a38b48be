"""The real texts of a simulated campaign, and what real annotators wrote about them."""

import csv
import io
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from modeling.examples import PAIR_PARTS
from modeling.keywords import content_words
from modeling.text import sentences
from perf import rewrites

Json = dict[str, Any]
SUMMARY_FIELDS = ("entity_a_summary", "entity_b_summary", "common_summary")


def table(rows: Iterable[Sequence[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()


def shared_words(one: str, other: str) -> int:
    return len(set(content_words(one)) & set(content_words(other)))


@dataclass(frozen=True)
class Hotels:
    """CoCoTrip's pairs, with their reviews and their annotators' summaries."""

    pairs: list[Json]

    @classmethod
    def load(cls, shared: Path, count: int) -> "Hotels":
        files = (shared / "cocotrip" / f"{split}.json" for split in ("train", "dev"))
        return cls([pair for path in files for pair in json.loads(path.read_bytes())][:count])

    def reviews(self) -> bytes:
        sides = ((p[f"entity_{s}"], p[f"entity_{s}_reviews"]) for p in self.pairs for s in "ab")
        rows = dict.fromkeys((hotel, review) for hotel, reviews in sides for review in reviews)
        return table([("hotel_id", "review"), *rows])

    def pairing(self) -> bytes:
        return table([("a", "b"), *((pair["entity_a"], pair["entity_b"]) for pair in self.pairs)])

    def summary_sentences(self, hotels: list[str], part: str) -> list[str]:
        pair = next(p for p in self.pairs if {p["entity_a"], p["entity_b"]} == set(hotels))
        fields = SUMMARY_FIELDS
        if pair["entity_a"] != hotels[0]:
            fields = (fields[1], fields[0], fields[2])
        return [s for text in pair[fields[PAIR_PARTS.index(part)]] for s in sentences(text)]


@dataclass(frozen=True)
class Products:
    """CoQASum's products, each with the QA pairs that its annotators rewrote."""

    products: list[rewrites.Product]

    @classmethod
    def load(cls, shared: Path, count: int) -> "Products":
        return cls(rewrites.load(shared / "coqasum" / "qa_summary_filtered_train.json")[:count])

    def pairs(self) -> bytes:
        rows = (
            (f"product-{number}", rewrite.question, rewrite.answer)
            for number, product in enumerate(self.products)
            for rewrite in product.rewrites
        )
        return table([("asin", "question", "answer"), *rows])

    def of(self, payload: Json) -> rewrites.Product:
        return self.products[int(payload["product"].removeprefix("product-"))]

    def rewrite(self, payload: Json) -> str:
        pair = f"{payload['question']} {payload['answer']}"
        own = self.of(payload).rewrites
        return max(own, key=lambda r: shared_words(pair, f"{r.question} {r.answer}")).text
