"""A finished product: its summaries, and its QA pairs with how each got in."""

from annotation.models import Document, Item
from annotation.task_types.base import Results
from modeling.examples import Origin
from modeling.qa.seeds import question_key


def finish(item: Item, results: Results) -> None:
    """Add every answer to each seed question, and to each question that was accepted."""
    seeds = {result["document"]: result for result in results["rewrite"] if result["best"]}
    accepted = {pk for result in results["validate"] for pk in result["accepted"]}
    side = item.sides.get()
    documents = Document.objects.filter(entity=side.entity_id).order_by("pk")
    questions = {pk: question_key(text) for pk, text in documents.values_list("pk", "question")}
    by_question = {questions[pk]: Origin.SIMILAR_QUESTION for pk in accepted}
    by_question |= {questions[pk]: Origin.SAME_QUESTION for pk in seeds}

    side.document_ids = [pk for pk, question in questions.items() if question in by_question]
    side.save(update_fields=["document_ids"])
    passages = [
        {"origin": Origin.SEED, "rewrites": seeds[pk]["rewrites"]}
        if pk in seeds
        else {"origin": by_question[questions[pk]], "rewrites": []}
        for pk in side.document_ids
    ]
    polished = results["summarize"]
    item.references = {"summary": [text for result in polished for text in result["summaries"]]}
    item.extras = {"raw_summary": "".join(r["raw_summary"] for r in polished), "passages": passages}
