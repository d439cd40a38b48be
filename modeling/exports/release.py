"""What a layout is given, and what it yields."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from datetime import date
from typing import NamedTuple

from modeling.dataset_statistics import Row
from modeling.examples import Example
from modeling.exports.provenance import Part
from modeling.qa.shuffling import shuffled, with_stand_ins

# By the Hugging Face hub's ids.
LICENCES = {
    "cc-by-4.0": "CC-BY-4.0",
    "cc-by-sa-4.0": "CC-BY-SA-4.0",
    "cc-by-nc-4.0": "CC-BY-NC-4.0",
    "cc-by-nc-sa-4.0": "CC-BY-NC-SA-4.0",
    "cc0-1.0": "CC0-1.0",
    "odc-by": "ODC-By-1.0",
    "apache-2.0": "Apache-2.0",
    "mit": "MIT",
}


class File(NamedTuple):
    """Read each file's chunks to their end before asking a layout for its next file."""

    name: str
    chunks: Iterable[bytes]


@dataclass(frozen=True)
class Release:
    """A dataset version, with all that its card says."""

    name: str
    number: int
    digest: str
    frozen_on: date
    examples: Callable[[str], Iterable[Example]]  # reads one split afresh
    sizes: dict[str, int]  # by split
    statistics: list[Row]
    empty_references: int
    imported: int  # how many examples came finished
    is_model_written: bool
    audit: list[str]  # its findings, a line each
    of_products: bool = False
    rewritten: dict[str, int] = field(default_factory=dict)  # seeds with rewrites, by split
    is_shuffled: bool = False
    licence: str = ""  # a key of LICENCES
    credit: str = ""
    provenance: list[Part] = field(default_factory=list)

    @property
    def size(self) -> int:
        return sum(self.sizes.values())

    @property
    def licence_url(self) -> str:
        return f"https://spdx.org/licenses/{LICENCES[self.licence]}.html" if self.licence else ""

    @property
    def order_note(self) -> str:
        """Say how a product's QA pairs are ordered in the files."""
        if not self.of_products:
            return ""
        if self.is_shuffled or not self.imported:
            return "The QA pairs in these files are shuffled: no order or id gives the seeds away."
        return "These files keep the imported order and ids, which may give the seeds away."

    def shuffled(self) -> "Release":
        """Shuffle each product's QA pairs, first marking stand-ins where order is all there is."""

        def examples(split: str) -> Iterable[Example]:
            return (shuffled(with_stand_ins(example)) for example in self.examples(split))

        return replace(self, examples=examples, is_shuffled=True)
