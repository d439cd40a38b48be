"""Widening a product's seeds to all the QA pairs that its summary covers."""

from collections import defaultdict

from annotation.models import Document, Item
from annotation.task_types.base import Results
from modeling.examples import Origin
from modeling.qa.seeds import question_key
from modeling.text import as_sentence

SAME, DIFFERENT = "same", "different"


def threads(item: Item) -> dict[int, list[Document]]:
    """Map each of a product's documents to all the answers to its question, oldest first."""
    documents = Document.objects.filter(entity__sides__item=item).only("question", "text")
    by_question: dict[str, list[Document]] = defaultdict(list)
    for document in documents.order_by("pk"):
        by_question[question_key(document.question)].append(document)
    return {document.pk: thread for thread in by_question.values() for document in thread}


def candidates(item: Item, seed_ids: list[int]) -> dict[int, list[list[Document]]]:
    """Return, for each seed that has any, the similar questions with their answers."""
    thread_of, similar = threads(item), item.preparation.similar
    firsts = {seed: thread_of[seed][0].pk for seed in seed_ids}
    found = {
        # Another seed's question is in the dataset already.
        seed: [thread_of[pk] for pk in similar.get(str(first), []) if pk not in firsts.values()]
        for seed, first in firsts.items()
    }
    return {seed: questions for seed, questions in found.items() if questions}


def finish(item: Item, results: Results) -> None:
    """Add every answer to each seed question, and to each question that was accepted."""
    summaries = [text for result in results["summarize"] for text in result["summaries"]]
    if not summaries:
        item.references = None
        return
    thread_of = threads(item)
    rewrites = {result["document"]: result["rewrites"] for result in results["rewrite"]}
    votes = (vote for result in results["validate"] for vote in result["labels"].items())
    accepted = [int(pk) for pk, label in votes if label == SAME]
    origins = {d.pk: Origin.SIMILAR_QUESTION for pk in accepted for d in thread_of[pk]}
    origins |= {d.pk: Origin.SAME_QUESTION for pk in rewrites for d in thread_of[pk]}
    origins |= dict.fromkeys(rewrites, Origin.SEED)

    item.sides.update(document_ids=sorted(origins))
    passages = [{"origin": origins[pk], "rewrites": rewrites.get(pk, [])} for pk in sorted(origins)]
    item.references = {"summary": summaries}
    item.extras = {
        "raw_summary": " ".join(as_sentence(result["best"]) for result in results["rewrite"]),
        "passages": passages,
    }
