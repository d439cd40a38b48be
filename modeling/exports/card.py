"""The dataset card: what a release holds, and where its text came from."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from modeling import dataset_statistics
from modeling.exports.records import Column
from modeling.exports.release import LICENCES, Release
from modeling.formats.names import counted
from modeling.markdown import escape, grid


@dataclass(frozen=True)
class Topic:
    """What one dataset made from a release is about."""

    name: str
    summary: str
    unit: str  # what a record is
    sizes: dict[str, int]  # records, by split
    columns: list[Column]
    task: str  # one of the Hugging Face hub's
    tag: str
    has_summaries: bool = True


class _Nouns(NamedTuple):
    example: str
    entity: str
    sources: str
    written: str


_PEOPLE = (
    "People are the project's accounts that its lead has not marked as a model or program. "
    "Pasting is as their browsers reported it."
)
_PAIRS = _Nouns("pair", "entity", "reviews", "references")
_PRODUCTS = _Nouns("product", "product", "questions and answers", "references and any rewrites")


def summaries(release: Release, columns: list[Column]) -> Topic:
    """Describe the release's own examples."""
    unit = _nouns(release).example
    size = counted(release.size, unit)
    if release.of_products:
        tag = "community-qa-summarization"
        summary = (
            f"Summaries of the questions and answers about {size}, in the form of CoQASum "
            "(Hsu et al., 2022). Each product has its QA pairs and references that summarize them."
        )
    else:
        tag = "opinion-summarization"
        summary = (
            f"Comparative opinion summaries for {size} of entities, in the form of CoCoTrip "
            "(Iso et al., 2022). Each pair has both entities' reviews, contrastive references "
            "for each entity, and common references for the two."
        )
    return Topic(release.name, summary, unit, release.sizes, columns, "summarization", tag)


def markdown(release: Release, topic: Topic, *, guide: str) -> str:
    sizes = [(name, f"{size:,}") for name, size in topic.sizes.items()]
    blocks = [
        f"# {escape(topic.name)}",
        topic.summary,
        f"Version {release.number}, frozen on {release.frozen_on} with Sumbench. "
        f"The SHA-256 of its examples, as frozen, is `{release.digest}`.",
        "## Where the text came from",
        origin(release),
        grid(["Part", "Made by", "How"], (map(escape, part) for part in release.provenance)),
        *([_PEOPLE] if any("People" in part.source for part in release.provenance) else []),
        *([f"Credit: {escape(release.credit)}"] if release.credit else []),
        "## Licence",
        _licence(release),
        "## Splits",
        grid(["Split", f"{topic.unit[0].upper()}{topic.unit[1:]}s"], sizes),
        f"No {_nouns(release).entity} is in more than one split.",
        *(_statistics(release) if topic.has_summaries else []),
        *_audit(release),
        "## Files",
        guide,
        grid(["Field", "Type", "Holds"], _fields(topic.columns)),
    ]
    return "\n\n".join(blocks) + "\n"


def origin(release: Release) -> str:
    nouns = _nouns(release)
    if release.is_model_written:
        return (
            f"This is Sumbench's sample project. The {nouns.sources} that it came with, and their "
            f"{nouns.written}, are model-written, not people's work."
        )
    sentences = [f"The {nouns.sources} were imported into Sumbench."]
    if written := release.size - release.imported:
        sentences.append(
            f"The {nouns.written} of {counted(written, nouns.example)} were written in Sumbench "
            "by project members."
        )
    if release.imported:
        sentences.append(
            f"The {nouns.written} of {counted(release.imported, nouns.example)} were imported "
            "from a finished dataset, and Sumbench has no record of who wrote them."
        )
    return " ".join(sentences)


def origin_in_full(release: Release) -> str:
    """Return the card's table as plain sentences, for metadata."""
    rows = (f"{name} (made by: {by.lower()}): {how}" for name, by, how in release.provenance)
    return " ".join([origin(release), *rows])


def _nouns(release: Release) -> _Nouns:
    return _PRODUCTS if release.of_products else _PAIRS


def _licence(release: Release) -> str:
    if release.licence:
        return (
            f"[{LICENCES[release.licence]}]({release.licence_url}), as given by the project's lead."
        )
    sources = _nouns(release).sources
    return f"The project's lead has given no licence. The {sources} may have terms of their own."


def _statistics(release: Release) -> Iterator[str]:
    table = dataset_statistics.tabulate(release.statistics)
    head = [*table.head, *(f"Novel {order}-grams, %" for order in dataset_statistics.ORDERS)]
    rows = [
        [escape(line.title), *line.figures, *map(dataset_statistics.shown, line.novel)]
        for line in table.lines
    ]
    yield "## Statistics"
    yield grid(head, rows)
    yield (
        "Lengths are means in tokens (words and punctuation). A novel n-gram is in a reference "
        f"and in none of the {_nouns(release).sources} that it summarizes."
    )
    if release.empty_references or not release.of_products:
        yield (
            "A writer may find nothing to say, so a list of references can be short or empty. "
            f"Empty references left out: {release.empty_references:,}."
        )


def _audit(release: Release) -> Iterator[str]:
    yield "## Audit"
    yield "What Sumbench found in the version as it was frozen:"
    yield "\n".join(f"- {escape(line)}" for line in release.audit)
    if release.order_note:
        yield release.order_note


def _fields(columns: Iterable[Column], prefix: str = "") -> Iterator[tuple[str, str, str]]:
    for column in columns:
        kind = "records" if column.fields else column.type
        name = prefix + column.name
        yield f"`{name}`", f"list of {kind}" if column.is_list else kind, column.description
        yield from _fields(column.fields, f"{name}[].")
