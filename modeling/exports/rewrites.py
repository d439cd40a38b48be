"""The seeds and their rewrites as a dataset of their own, in their products' splits."""

from collections.abc import Iterator
from typing import Any

from modeling.examples import Example
from modeling.exports import card, huggingface, qa_records
from modeling.exports.records import Column
from modeling.exports.release import File, Release
from modeling.formats.names import counted

_COLUMNS = [
    Column("id", False, "The product's id and the seed's number in it, joined by a vertical bar."),
    *qa_records.PRODUCT,
    *qa_records.PAIR,
    Column("rewrite", False, "The chosen rewrite or, if none was chosen, the best by score."),
    qa_records.ANNOTATION,
]


def files(release: Release) -> Iterator[File]:
    topic = card.Topic(
        name=f"{release.name}: rewrites",
        summary=(
            f"Declarative rewrites of {counted(sum(release.rewritten.values()), 'QA pair')}, "
            "the seeds of a dataset in the form of CoQASum (Hsu et al., 2022). Each has a "
            "question, an answer, the chosen rewrite, and every rewrite with its score."
        ),
        unit="QA pair",
        sizes=release.rewritten,
        columns=_COLUMNS,
        task="text-generation",
        tag="qa-rewriting",
        has_summaries=False,
    )
    return huggingface.folder(release, topic, _records)


def _records(example: Example) -> Iterator[dict[str, Any]]:
    [source] = example.sources
    for number, seed in enumerate(passage for passage in source.passages if passage.rewrites):
        best = min(seed.rewrites, key=lambda rewrite: (not rewrite.is_selected, rewrite.score))
        yield {
            "id": f"{source.id}|{number}",
            "asin": source.id,
            "category": source.region,
            **qa_records.pair(seed),
            "rewrite": best.text,
            "annotation": qa_records.annotation(seed),
        }
