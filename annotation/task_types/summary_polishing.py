"""Polishing a product's joined rewrites into its summary (CoQASum, step 2)."""

from dataclasses import asdict

from annotation.models import Item, Stage
from annotation.qa import seeds
from annotation.task_types.base import (
    Answers,
    Json,
    Question,
    Resolution,
    Results,
    TaskSpec,
    written_text,
)
from annotation.task_types.writing import Writing
from modeling import marking
from modeling.qa import polishing
from modeling.text import as_sentence

MAX_CHARACTERS = 20_000
KEPT_SHARE = 0.2  # of the content words of the raw summary or a model answer


class SummaryPolishing(Writing):
    name = "summary_polishing"

    def build(self, stage: Stage, item: Item, earlier: Results) -> list[TaskSpec]:
        pieces = [
            {"text": as_sentence(r["best"]), "question": r["question"], "answer": r["answer"]}
            for r in earlier["rewrite"]
        ]
        raw = " ".join(piece["text"] for piece in pieces)
        payload = seeds.product_heading(item) | {"pieces": pieces, "raw_summary": raw}
        return [TaskSpec("summary", f"Summary of {item}", payload, raw)] if pieces else []

    def feedback(self, payload: Json, answer: Json) -> Json:
        text = written_text(answer, limit=MAX_CHARACTERS, may_be_empty=True)
        return {
            "changes": polishing.changes(payload["raw_summary"], text),
            "concerns": [asdict(concern) for concern in _concerns(payload, text)],
        }

    def clean(self, payload: Json, answer: Json) -> Json:
        return {"text": written_text(answer, limit=MAX_CHARACTERS)}

    def resolve(self, payload: Json, answers: Answers, decision: Json) -> Resolution:
        summaries = [answer["text"] for answer in answers.values()]
        return Resolution({"summaries": summaries})

    def prefilled(self, payload: Json) -> str:
        return payload["raw_summary"]

    def material(self, payload: Json) -> list[str]:
        return self.outline(payload)

    def shortfall(self, payload: Json, part: str, text: str, models: list[str]) -> str | None:
        raw = payload["raw_summary"]
        pairs = [f"{piece['question']} {piece['answer']}" for piece in payload["pieces"]]
        return (
            marking.no_change(text, raw)
            or marking.repetition(text)
            or marking.pasting(text, pairs)
            or marking.straying(text, [raw, *pairs, *models])
            or marking.thinness(text, [raw, *models], share=KEPT_SHARE)
        )

    def questions(self, payload: Json, answers: list[Json]) -> list[Question]:
        texts = [answer["text"] for answer in answers]
        warnings = [" ".join(c.message for c in _concerns(payload, text)) for text in texts]
        return [
            Question("text", "Summary", texts),
            Question("warnings", "Warnings", [found or "None" for found in warnings]),
        ]

    def outline(self, payload: Json) -> list[str]:
        return [piece["text"] for piece in payload["pieces"]]

    def context(self, payload: Json) -> tuple[str, list[str]]:
        return "The raw summary", self.outline(payload)


def _concerns(payload: Json, text: str) -> list[polishing.Concern]:
    return polishing.review_summary([piece["text"] for piece in payload["pieces"]], text)
