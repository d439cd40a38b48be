from typing import TYPE_CHECKING

from modeling.summarizers.base import Texts
from modeling.summarizers.lexrank import LexRank
from modeling.text import words

if TYPE_CHECKING:
    import numpy as np


class LexRankTfidf(LexRank):
    name = "lexrank-tfidf"
    title = "LexRank (TF-IDF)"
    description = (
        "Takes the sentences or QA pairs that share most words with the rest. Needs no model."
    )

    def vectors(self, entities: list[Texts]) -> "np.ndarray":
        """Weigh as scikit-learn's TfidfVectorizer does, without the seconds it takes to import.

        Rarity is counted in these sentences alone, so no summary depends on another example.
        """
        import numpy as np

        columns: dict[str, int] = {}
        rows = [
            [columns.setdefault(word, len(columns)) for word in words(sentence)]
            for entity in entities
            for sentence in entity
        ]
        weights = np.zeros((len(rows), len(columns)))
        for counts, row in zip(weights, rows, strict=True):
            np.add.at(counts, row, 1)
        weights *= np.log((1 + len(rows)) / (1 + np.count_nonzero(weights, axis=0))) + 1
        weights /= np.linalg.norm(weights, axis=1, keepdims=True)
        return weights
