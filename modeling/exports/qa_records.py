"""A product as a record of CoQASum's files."""

from typing import Any

from modeling.examples import Example, Origin, Passage
from modeling.exports.records import Column

ID = Column("id", False, "The product's id again.")
PRODUCT = (
    Column("asin", False, "The product's id."),
    Column("category", False, "Its category, or an empty text."),
)
PAIR = (
    Column("qid", False, "The question's id within its product."),
    Column("qaid", False, "The pair's id within its product."),
    Column("questionType", False, "As in the source data, or an empty text."),
    Column("question", False, "The question."),
    Column("answer", False, "One answer to it."),
)
ANNOTATION = Column(
    "annotation",
    True,
    "A seed's rewrites as declarative sentences.",
    fields=(
        Column("edit", False, "The rewrite."),
        Column("is_selected", False, "Whether it was chosen.", type="boolean"),
        Column("error_score", False, "Its faults by the checks: lower is better.", type="number"),
        Column("wid", False, "Its writer's pseudonym."),
    ),
)
_ORIGIN = Column(
    "origin",
    False,
    "How the pair got in: seed, same_question (another answer to a seed's question), "
    "similar_question (an answer to a question found to ask the same), stand_in (a guess at a "
    "seed: its question's first answer in a file with no seed labels), or empty if unknown.",
)
COLUMNS = [
    *PRODUCT,
    Column("name", False, "Its name, or an empty text."),
    Column("qa_pair", True, "The input: its QA pairs.", fields=(*PAIR, _ORIGIN, ANNOTATION)),
    Column("raw_summary", False, "The chosen rewrites, joined, or an empty text."),
    Column("summary", True, "The references."),
]


def record(example: Example, *, is_uniform: bool = False) -> dict[str, Any]:
    """CoQASum's loaders know a seed by its key `annotation`; a uniform record always has it."""
    [source] = example.sources
    pairs = []
    for passage in source.passages:
        has_key = is_uniform or passage.origin == Origin.SEED or passage.rewrites
        rewrites = {"annotation": annotation(passage)} if has_key else {}
        pairs.append(pair(passage) | {"origin": passage.origin.value} | rewrites)
    return {
        "asin": source.id,
        "category": source.region,
        "name": source.name,
        "qa_pair": pairs,
        "raw_summary": example.raw_summary,
        "summary": example.references["summary"],
    }


def pair(passage: Passage) -> dict[str, Any]:
    return {
        "qid": passage.question_id,
        "qaid": passage.id,
        "questionType": passage.question_type,
        "question": passage.question,
        "answer": passage.text,
    }


def annotation(passage: Passage) -> list[dict[str, Any]]:
    return [
        {"edit": r.text, "is_selected": r.is_selected, "error_score": r.score, "wid": r.author}
        for r in passage.rewrites
    ]
