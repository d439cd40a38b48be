"""One writer's three summaries of a pair, written an aspect at a time (CoCoSum, figure 6)."""

from django import forms

from annotation.comparative.sentences import (
    COMMON,
    CONTRASTIVE,
    AspectGroup,
    Shown,
    by_aspect,
    common_ids,
    entity_names,
)
from annotation.models import Item, Stage
from annotation.task_types.base import (
    Answers,
    Json,
    Question,
    Resolution,
    Results,
    TaskSpec,
)
from annotation.task_types.writing import Piece, Writing
from modeling import marking
from modeling.errors import InputError
from modeling.examples import PAIR_PARTS
from modeling.keywords import key_words
from modeling.text import as_sentence, count_words

GROUNDED_SHARE = 0.55  # of a summary's content words
KEPT_SHARE = 0.13  # of a model answer's content words


class Options(forms.Form):
    max_words = forms.IntegerField(label="Words per piece", min_value=5, max_value=1000)


class SummaryWriting(Writing):
    name = "summary_writing"
    options_form = Options

    def build(self, stage: Stage, item: Item, earlier: Results) -> list[TaskSpec]:
        common = common_ids(earlier["label"])
        payload = screen(entity_names(item), by_aspect(item), common, stage.options["max_words"])
        return [TaskSpec("pair", item.title, payload, sorted(common))] if payload["steps"] else []

    def clean(self, payload: Json, answer: Json) -> Json:
        texts, marks = answer.get("texts"), answer.get("marks", {})
        if not isinstance(texts, dict) or not isinstance(marks, dict):
            raise InputError(
                'An answer needs "texts" by box key, and may have "marks" by sentence.'
            )
        boxes = _boxes(payload)
        if unknown := texts.keys() - {box["key"] for box in boxes}:
            raise InputError(f"This task has no box with the key {min(unknown)!r}.")
        sides = [side for step in payload["steps"] for side in step["sides"]]
        ids = {sentence["id"] for side in sides for sentence in side["sentences"]}
        if not all(key in ids and isinstance(mark, bool) for key, mark in marks.items()):
            raise InputError('"marks" must hold true or false for ids of this task\'s sentences.')
        limit = payload["max_words"]
        return {
            "texts": {box["key"]: _piece(texts.get(box["key"], ""), box, limit) for box in boxes},
            "marks": marks,
        }

    def resolve(self, payload: Json, answers: Answers, decision: Json) -> Resolution:
        return Resolution(
            {part: [_joined(payload, a, part) for a in answers.values()] for part in PAIR_PARTS}
        )

    def outline(self, payload: Json) -> list[str]:
        return [
            f"{step['kind'].capitalize()}: {sentence['text']}"
            for step in payload["steps"]
            for side in step["sides"]
            for sentence in side["sentences"]
        ]

    def material(self, payload: Json) -> list[str]:
        sides = (side for step in payload["steps"] for side in step["sides"])
        return [sentence["text"] for side in sides for sentence in side["sentences"]]

    def pieces(self, payload: Json, answer: Json) -> list[Piece]:
        texts = answer["texts"]
        return [Piece(box["key"], box["label"], texts[box["key"]] or "") for box in _boxes(payload)]

    def with_pieces(self, answer: Json, texts: dict[str, str]) -> Json:
        written = {key: text.strip() or None for key, text in texts.items()}
        return answer | {"texts": answer["texts"] | written}

    def questions(self, payload: Json, answers: list[Json]) -> list[Question]:
        return [
            Question(part, heading, [_joined(payload, a, part) or self.blank for a in answers])
            for part, heading in self.parts(payload).items()
        ]

    def parts(self, payload: Json) -> dict[str, str]:
        headings = [*(f"Only {name}" for name in payload["entities"]), "Common to both"]
        return dict(zip(PAIR_PARTS, headings, strict=True))

    def written(self, payload: Json, answer: Json, part: str) -> str:
        return _joined(payload, answer, part)

    def shortfall(self, payload: Json, part: str, text: str, models: list[str]) -> str | None:
        return (
            marking.repetition(text)
            or marking.pasting(text, self.material(payload))
            or marking.straying(text, _evidence(payload, part) + models, share=GROUNDED_SHARE)
            or marking.thinness(text, models or [text], share=KEPT_SHARE)
        )


def screen(names: list[str], aspects: list[AspectGroup], common: set[str], max_words: int) -> Json:
    steps = [_step(a, kind, names, common) for a in aspects for kind in (CONTRASTIVE, COMMON)]
    return {"entities": names, "max_words": max_words, "steps": [s for s in steps if s["boxes"]]}


def _evidence(payload: Json, part: str) -> list[str]:
    """Return the sentences that a part is written from, and the names of their aspects."""
    steps = [step for step in payload["steps"] if any(b["part"] == part for b in step["boxes"])]
    sides = [
        side
        for step in steps
        for name, side in zip("ab", step["sides"], strict=True)
        if part in (name, "common")
    ]
    return [s["text"] for side in sides for s in side["sentences"]] + [s["aspect"] for s in steps]


def _step(aspect: AspectGroup, kind: str, names: list[str], common: set[str]) -> Json:
    groups = [[s for s in side if (s["id"] in common) == (kind == COMMON)] for side in aspect.sides]
    if kind == COMMON:
        wanted = {"common": "Common to both"} if any(groups) else {}
    else:
        wanted = {"ab"[i]: f"Only {names[i]}" for i in (0, 1) if groups[i]}
    return {
        "aspect": aspect.name,
        "kind": kind,
        "sides": [_side(names[i], groups[i], groups[1 - i], kind) for i in (0, 1)],
        "boxes": [
            {"key": f"{aspect.id}-{part}", "part": part, "label": f"{label}: {aspect.name}"}
            for part, label in wanted.items()
        ],
    }


def _side(name: str, own: list[Shown], other: list[Shown], kind: str) -> Json:
    texts = [[sentence["text"] for sentence in group] for group in (own, other)]
    return {"name": name, "sentences": own, "key_words": key_words(*texts, shared=kind == COMMON)}


def _boxes(payload: Json) -> list[Json]:
    return [box for step in payload["steps"] for box in step["boxes"]]


def _piece(text: object, box: Json, limit: int) -> str | None:
    """None is the writer saying that there is nothing to write; a blank may be an oversight."""
    if text is None:
        return None
    if not isinstance(text, str) or not text.strip():
        raise InputError(f"“{box['label']}” is empty. Write it, or tick that there is nothing.")
    if count_words(text) > limit:
        raise InputError(f"“{box['label']}” has {count_words(text)} words. The limit is {limit}.")
    return " ".join(text.split())


def _joined(payload: Json, answer: Json, part: str) -> str:
    pieces = [answer["texts"][box["key"]] for box in _boxes(payload) if box["part"] == part]
    return " ".join(as_sentence(piece) for piece in pieces if piece)
