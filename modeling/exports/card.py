"""The dataset card: what a release holds, and where its text came from."""

import re
from collections.abc import Iterable

from modeling.dataset_statistics import ORDERS
from modeling.exports.records import Column
from modeling.exports.release import LICENCES, Release

_MARKUP = re.compile(r"([\\`*_\[\]<>&#|~$!])")


def markdown(release: Release, *, guide: str, columns: list[Column]) -> str:
    fields = [
        (f"`{column.name}`", "list of text" if column.is_list else "text", column.description)
        for column in columns
    ]
    blocks = [
        f"# {_plain(release.name)}",
        summary(release),
        f"Version {release.number}, frozen on {release.frozen_on} with Sumbench. "
        f"The SHA-256 of its examples is `{release.digest}`.",
        "## Where the text came from",
        origin(release),
        *([f"Credit: {_plain(release.credit)}"] if release.credit else []),
        "## Licence",
        _licence(release),
        "## Splits",
        _table(["Split", "Pairs"], [(name, f"{size:,}") for name, size in release.sizes.items()]),
        "No entity is in more than one split.",
        "## Statistics",
        _statistics(release),
        "Lengths are means in tokens (words and punctuation). A novel n-gram is in a reference "
        "and in none of the reviews that it summarizes.",
        "A writer may find nothing to say, so a list of references can be short or empty. "
        f"Empty references left out: {release.empty_references:,}.",
        "## Files",
        guide,
        _table(["Field", "Type", "Holds"], fields),
    ]
    return "\n\n".join(blocks) + "\n"


def summary(release: Release) -> str:
    return (
        f"Comparative opinion summaries for {_pairs(release.size)} of entities, in the form of "
        "CoCoTrip (Iso et al., 2022). Each pair has both entities' reviews, contrastive references "
        "for each entity, and common references for the two."
    )


def origin(release: Release) -> str:
    if release.is_model_written:
        return (
            "This is Sumbench's sample project. The reviews and references that it came with are "
            "model-written, not people's work."
        )
    sentences = ["The reviews were imported into Sumbench."]
    if written := release.size - release.imported:
        sentences.append(
            f"The references of {_pairs(written)} were written in Sumbench by project members."
        )
    if release.imported:
        sentences.append(
            f"The references of {_pairs(release.imported)} were imported from a finished dataset, "
            "and Sumbench has no record of who wrote them."
        )
    return " ".join(sentences)


def _licence(release: Release) -> str:
    if release.licence:
        return (
            f"[{LICENCES[release.licence]}]({release.licence_url}), as given by the project's lead."
        )
    return "The project's lead has given no licence. The reviews may have terms of their own."


def _statistics(release: Release) -> str:
    head = ["Summary", "References", "Input length", "Summary length"]
    rows = []
    for row in release.statistics:
        figures = [row["input_length"], row["summary_length"], *row["novel"]]
        cells = ["n/a" if figure is None else f"{figure:.1f}" for figure in figures]
        rows.append([row["kind"], f"{row['references']:,}", *cells])
    return _table([*head, *(f"Novel {order}-grams, %" for order in ORDERS)], rows)


def _table(head: list[str], rows: Iterable[Iterable[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [head, ["---"] * len(head), *rows])


def _pairs(count: int) -> str:
    return f"{count:,} pair{'' if count == 1 else 's'}"


def _plain(text: str) -> str:
    """Keep a user's text as text: on one line, where it can start no block, and with no markup."""
    return _MARKUP.sub(r"\\\1", " ".join(text.split()))
