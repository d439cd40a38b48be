"""Turning a question and its answer into statements (CoQASum, step 1)."""

from django.utils.text import Truncator

from annotation.models import Item, Seed, Stage
from annotation.qa import seeds
from annotation.task_types.base import (
    Answers,
    Json,
    Option,
    Question,
    Resolution,
    Results,
    Ruling,
    TaskSpec,
    written_text,
)
from annotation.task_types.writing import Writing
from modeling import marking
from modeling.qa import checks
from modeling.qa.negation import is_negative
from modeling.qa.quantities import unsupported

MAX_CHARACTERS = 2000
Rank = tuple[int, float, float, str]
# What decides between rewrites, in order. The lowest value wins.
REASONS = [
    "It has the fewest faults.",
    "Of those with the fewest faults, it keeps the most of what the pair says.",
    "Of those with the fewest faults that keep the most, it copies the pair least.",
    "The best are level in every measure, and it is first in alphabetical order.",
]


class QaRewriting(Writing):
    name = "qa_rewriting"
    judges = True
    blank = "(marked as unusable)"
    may_be_blank = True

    def build(self, stage: Stage, item: Item, earlier: Results) -> list[TaskSpec]:
        product, chosen = seeds.product_heading(item), list(seeds.in_use(item))
        # Amazon's files name no product, so its other questions are the only clue to what it is.
        asked = {seed: Truncator(seed.document.question).chars(90) for seed in chosen}
        return [
            TaskSpec(
                seeds.task_key(seed),
                asked[seed],
                product
                | screen(
                    seed.document_id,
                    seed.document.question,
                    seed.document.text,
                    [asked[other] for other in chosen if other != seed][:5],
                ),
            )
            for seed in chosen
        ]

    def feedback(self, payload: Json, answer: Json) -> Json:
        text = written_text(answer, limit=MAX_CHARACTERS, may_be_empty=True)
        return {"faults": {fault.code: fault.message for fault in _faults(payload, text)}}

    def clean(self, payload: Json, answer: Json) -> Json:
        if answer.get("unusable") is True:
            return {"unusable": True}
        text = written_text(answer, limit=MAX_CHARACTERS)
        return {"text": text, "faults": [[f.code, f.message] for f in _faults(payload, text)]}

    def is_poor(self, answer: Json) -> bool | None:
        letters = [character for character in answer.get("text", "") if character.isalpha()]
        # The checks are made for English, and would stop careful writers of other scripts.
        if "text" not in answer or 2 * sum(map(str.isascii, letters)) < len(letters):
            return None
        return checks.is_poor([checks.Fault(*fault) for fault in answer["faults"]])

    def resolve(self, payload: Json, answers: Answers, decision: Json) -> Resolution:
        written = {author: answer for author, answer in answers.items() if "text" in answer}
        pair = {key: payload[key] for key in ("document", "question", "answer")}
        if not written or 2 * len(written) < len(answers):
            return Resolution(pair | {"best": None, "rewrites": []})
        ranks = {author: _rank(payload, answer) for author, answer in written.items()}
        authors = sorted(written, key=lambda author: (ranks[author], author))
        # The lead chose a text, so the choice lapses if its author revises it.
        preferred = [a for a in authors if written[a]["text"] == decision.get("overrule")]
        best = (preferred or authors)[0]
        rewrites = [
            {
                "text": written[a]["text"],
                "score": ranks[a][0],
                "is_selected": a == best,
                "author": a,
            }
            for a in authors
        ]
        reason = "A lead chose it." if preferred else _reason([ranks[a] for a in authors])
        result = pair | {"best": written[best]["text"], "rewrites": rewrites, "reason": reason}
        # Calling a pair unusable that most could rewrite is the easiest way to do nothing.
        dodgers = answers.keys() - written.keys() if 2 * len(written) > len(answers) else set()
        return Resolution(result, poor_authors=sorted(dodgers))

    def follow_up(self, item: Item, key: str, result: Json) -> bool:
        if result["best"] is None:
            seeds.replace(item.seeds.get(pk=key), Seed.Fate.UNUSABLE)
        return result["best"] is None

    def undo_follow_up(self, item: Item, key: str) -> bool:
        return seeds.bring_back(item, key)

    def ruling(self, payload: Json, result: Json) -> Ruling | None:
        options = [
            Option(r["text"], _note(payload, r), is_chosen=r["is_selected"])
            for r in result["rewrites"]
        ]
        return Ruling("The chosen rewrite", result["reason"], options) if options else None

    def material(self, payload: Json) -> list[str]:
        return [payload["question"], payload["answer"]]

    def shortfall(self, payload: Json, part: str, text: str, models: list[str]) -> str | None:
        faults = _faults(payload, text)
        if self.is_poor({"text": text, "faults": [[f.code, f.message] for f in faults]}):
            return " ".join(fault.message for fault in faults)
        # Alone, this check raises false alarms, so the model answers must bear it out.
        changed = next((fault for fault in faults if fault.code == "changed_fact"), None)
        if changed and models and all(_differs_in_fact(text, model) for model in models):
            return changed.message
        return marking.straying(text, [*self.material(payload), *models])

    def questions(self, payload: Json, answers: list[Json]) -> list[Question]:
        texts = [answer.get("text", self.blank) for answer in answers]
        faults = [" ".join(message for _, message in a.get("faults", [])) for a in answers]
        return [
            Question("text", "Rewrite", texts),
            Question("faults", "Faults", [found or "None" for found in faults]),
        ]

    def context(self, payload: Json) -> tuple[str, list[str]]:
        return "The pair", [f"Question: {payload['question']}", f"Answer: {payload['answer']}"]


def screen(document: int | None, question: str, answer: str, also_asked: list[str]) -> Json:
    return {
        "document": document,
        "question": question,
        "answer": answer,
        "also_asked": also_asked,
        "checks": list(checks.CHECKS.items()),
        "max_characters": MAX_CHARACTERS,
    }


def _faults(payload: Json, text: str) -> list[checks.Fault]:
    """The one call behind both the advice while typing and the score."""
    return checks.check_rewrite(payload["question"], payload["answer"], text) if text else []


def _differs_in_fact(text: str, model: str) -> bool:
    return is_negative(text) != is_negative(model) or bool(unsupported(model, text))


def _kept(payload: Json, text: str) -> float:
    return checks.kept_share(payload["question"], payload["answer"], text)


def _copied(payload: Json, text: str) -> float:
    return checks.copied_share(payload["question"], payload["answer"], text)


def _rank(payload: Json, answer: Json) -> Rank:
    text = answer["text"]
    return len(answer["faults"]), -_kept(payload, text), _copied(payload, text), text


def _reason(ranks: list[Rank]) -> str:
    rivals = [rank for rank in ranks if rank != ranks[0]]
    if not rivals:
        return "It is the only rewrite."
    return next(r for r, a, b in zip(REASONS, ranks[0], rivals[0], strict=True) if a != b)


def _note(payload: Json, rewrite: Json) -> str:
    faults = rewrite["score"]
    kept, copied = _kept(payload, rewrite["text"]), _copied(payload, rewrite["text"])
    return f"{faults} fault{'s' * (faults != 1)} · {kept:.0%} kept · {copied:.0%} copied"
