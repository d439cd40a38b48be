"""What a careful person, a random clicker and a copy-paster each enter on a screen."""

from abc import ABC, abstractmethod
from random import Random

from modeling.text import words
from perf.simulation.material import Hotels, Json, Products, shared_words


class Screen(ABC):
    @abstractmethod
    def reading(self, payload: Json) -> list[str]:
        """Return the texts that it takes time to read."""

    @abstractmethod
    def careful(self, payload: Json, dice: Random, accuracy: float) -> Json: ...

    @abstractmethod
    def random(self, payload: Json, dice: Random) -> Json: ...

    @abstractmethod
    def pasted(self, payload: Json) -> Json: ...

    @abstractmethod
    def model_answer(self, payload: Json, key: Json, dice: Random, accuracy: float) -> Json:
        """Answer a practice task, which only its key makes a program understand."""


class Votes(Screen):
    """No public data has these labels, so a rule on shared words stands for the truth."""

    def __init__(self, rows: str, labels: tuple[str, str]) -> None:
        self.rows, self.labels = rows, labels

    def truth(self, payload: Json) -> dict[str, str]:
        others = [s["text"] for s in payload.get("other_sentences", [])] or [payload["question"]]
        return {
            row["id"]: self.labels[max(shared_words(row["text"], other) for other in others) < 2]
            for row in payload[self.rows]
        }

    def reading(self, payload: Json) -> list[str]:
        return [row["text"] for row in payload[self.rows]]

    def careful(self, payload: Json, dice: Random, accuracy: float) -> Json:
        return self.model_answer(payload, {"labels": self.truth(payload)}, dice, accuracy)

    def model_answer(self, payload: Json, key: Json, dice: Random, accuracy: float) -> Json:
        other = dict(zip(self.labels, reversed(self.labels), strict=True))
        given = key["labels"].items()
        return {"labels": {k: v if dice.random() < accuracy else other[v] for k, v in given}}

    def random(self, payload: Json, dice: Random) -> Json:
        return {"labels": {row["id"]: dice.choice(self.labels) for row in payload[self.rows]}}

    def pasted(self, payload: Json) -> Json:
        return {"labels": {row["id"]: self.labels[0] for row in payload[self.rows]}}


def babble(dice: Random) -> str:
    return " ".join(dice.choices(words("good nice fine very product ok great item thing"), k=5))


class OneText(Screen):
    def random(self, payload: Json, dice: Random) -> Json:
        return {"text": babble(dice)}

    def pasted(self, payload: Json) -> Json:
        return {"text": " ".join(self.reading(payload))[:2000]}

    def model_answer(self, payload: Json, key: Json, dice: Random, accuracy: float) -> Json:
        models = key["models"]["text"]
        return {"text": dice.choice(models)} if models else {"unusable": True}


class Rewriting(OneText):
    def __init__(self, products: Products) -> None:
        self.products = products

    def reading(self, payload: Json) -> list[str]:
        return [payload["question"], payload["answer"]]

    def careful(self, payload: Json, dice: Random, accuracy: float) -> Json:
        return {"text": self.products.rewrite(payload)}


class Polishing(OneText):
    def __init__(self, products: Products) -> None:
        self.products = products

    def reading(self, payload: Json) -> list[str]:
        return [payload["raw_summary"]]

    def careful(self, payload: Json, dice: Random, accuracy: float) -> Json:
        return {"text": dice.choice(self.products.of(payload).summaries)}


class Summarizing(Screen):
    def __init__(self, hotels: Hotels) -> None:
        self.hotels = hotels

    @staticmethod
    def boxes(payload: Json) -> list[tuple[Json, list[str]]]:
        """Return each box with the sentences that it is written from."""
        sides = {"a": slice(0, 1), "b": slice(1, 2), "common": slice(0, 2)}
        return [
            (
                box,
                [
                    s["text"]
                    for side in step["sides"][sides[box["part"]]]
                    for s in side["sentences"]
                ],
            )
            for step in payload["steps"]
            for box in step["boxes"]
        ]

    def reading(self, payload: Json) -> list[str]:
        return [text for _, texts in self.boxes(payload) for text in texts]

    def careful(self, payload: Json, dice: Random, accuracy: float) -> Json:
        """Take one of the sentences of the real summaries that are nearest to a box's own."""
        texts = {}
        for box, shown in self.boxes(payload):
            written = self.hotels.summary_sentences(payload["entities"], box["part"])
            written.sort(key=lambda text, shown=shown: -shared_words(text, " ".join(shown)))  # type: ignore[misc]
            texts[box["key"]] = dice.choice(written[:2]) if written else None
        return {"texts": texts}

    def random(self, payload: Json, dice: Random) -> Json:
        return {"texts": {box["key"]: babble(dice) for box, _ in self.boxes(payload)}}

    def pasted(self, payload: Json) -> Json:
        firsts = {box["key"]: shown[0].split()[:25] for box, shown in self.boxes(payload)}
        return {"texts": {key: " ".join(found) for key, found in firsts.items()}}

    def model_answer(self, payload: Json, key: Json, dice: Random, accuracy: float) -> Json:
        boxes = (box for box, _ in self.boxes(payload))
        return {"texts": {box["key"]: dice.choice(key["models"][box["part"]]) for box in boxes}}
