"""Screens on which people write text that ends up in a reference."""

from abc import abstractmethod
from dataclasses import dataclass

from annotation.task_types.base import Json, Mark, TaskType
from modeling.errors import InputError

MOST_MODELS, LONGEST_MODEL = 5, 20_000


@dataclass(frozen=True)
class Piece:
    key: str
    label: str
    text: str


class Writing(TaskType):
    """Unless a subclass says otherwise, an answer is {"text": ...}.

    A check's key is {"models": {part: [model answer, ...]}}, and may leave parts out.
    """

    is_writing = True
    no_key = "No response here would pass as a check: each is empty, copied or off the point."
    # What it means to write nothing. Where that can be right, a key has no model for the part.
    blank = "(nothing)"
    may_be_blank = False

    @abstractmethod
    def material(self, payload: Json) -> list[str]:
        """Return the texts that the writer works from."""

    def prefilled(self, payload: Json) -> str:
        """Return the text that the screen begins with."""
        return ""

    def pieces(self, payload: Json, answer: Json) -> list[Piece]:
        """Return what an answer has in each of its text boxes."""
        return [Piece("text", "Text", answer.get("text", ""))]

    def with_pieces(self, answer: Json, texts: dict[str, str]) -> Json:
        """Return an answer with other texts in these boxes, to be cleaned."""
        return {"text": texts.get("text", answer.get("text"))}

    def words_to_read(self, payload: Json) -> int:
        return sum(len(text.split()) for text in self.material(payload))

    def parts(self, payload: Json) -> dict[str, str]:
        """Return the names of the texts that an answer amounts to, by key."""
        return {"text": "Your text"}

    def written(self, payload: Json, answer: Json, part: str) -> str:
        return answer.get("text", "")

    @abstractmethod
    def shortfall(self, payload: Json, part: str, text: str, models: list[str]) -> str | None:
        """Say why a text is no honest attempt, if it is not."""

    def answer_key(self, payload: Json, answers: list[Json]) -> Json | None:
        """A part is left out if people differed on whether there was anything to write."""
        models: dict[str, list[str]] = {}
        for part in self.parts(payload) if answers else []:
            texts = list(dict.fromkeys(self.written(payload, answer, part) for answer in answers))
            if self.may_be_blank and not any(texts):
                models[part] = []
            elif all(texts) and (sound := self._sound(payload, part, texts)):
                models[part] = sound[:MOST_MODELS]
        return {"models": models} if models else None

    def _sound(self, payload: Json, part: str, texts: list[str]) -> list[str]:
        """A text must not vouch for itself, so it is held against the material alone."""
        return [text for text in texts if not self.shortfall(payload, part, text, [])]

    def clean_key(self, payload: Json, key: Json) -> Json:
        given, parts = key.get("models"), self.parts(payload)
        if not isinstance(given, dict) or given.keys() - parts.keys():
            raise InputError(f'A key needs "models": lists of texts under {", ".join(parts)}.')
        models = {part: _model_answers(texts) for part, texts in given.items()}
        if not (models := {p: texts for p, texts in models.items() if texts or self.may_be_blank}):
            raise InputError("A key needs one model answer at least. Or take the check out of use.")
        return {"models": models}

    def mark(self, payload: Json, key: Json, answer: Json) -> list[Mark]:
        return [
            self._mark(payload, part, self.written(payload, answer, part), key["models"][part])
            for part in self.parts(payload)
            if part in key["models"]
        ]

    def _mark(self, payload: Json, part: str, text: str, models: list[str]) -> Mark:
        if text and models:
            fault = None if text in models else self.shortfall(payload, part, text, models)
        elif models:
            fault = "There was something to write here."
        else:
            fault = "There was nothing to write here." if text else None
        name = self.parts(payload)[part]
        expected = models[0] if models else self.blank
        return Mark(f"{name}: {fault}" if fault else name, text or self.blank, expected, not fault)


def _model_answers(texts: object) -> list[str]:
    if not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
        raise InputError("Give each part's model answers as a list of texts.")
    texts = [" ".join(text.split()) for text in texts if text.strip()]
    if len(texts) > MOST_MODELS or any(len(text) > LONGEST_MODEL for text in texts):
        raise InputError(
            f"A part can have {MOST_MODELS} model answers, of {LONGEST_MODEL:,} characters each."
        )
    return texts
