"""Screens on which people write text that ends up in a reference."""

from abc import abstractmethod
from dataclasses import dataclass

from annotation.task_types.base import Json, TaskType


@dataclass(frozen=True)
class Piece:
    key: str
    label: str
    text: str


class Writing(TaskType):
    """Unless a subclass says otherwise, an answer is {"text": ...}."""

    is_writing = True

    @abstractmethod
    def material(self, payload: Json) -> list[str]:
        """Return the texts that the writer works from."""

    def pieces(self, payload: Json, answer: Json) -> list[Piece]:
        """Return what an answer has in each of its text boxes."""
        return [Piece("text", "Text", answer.get("text", ""))]

    def with_pieces(self, answer: Json, texts: dict[str, str]) -> Json:
        """Return an answer with other texts in these boxes, to be cleaned."""
        return {"text": texts.get("text", answer.get("text"))}

    def words_to_read(self, payload: Json) -> int:
        return sum(len(text.split()) for text in self.material(payload))
