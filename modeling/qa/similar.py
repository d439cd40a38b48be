"""Questions about one product that may ask the same thing."""

from collections.abc import Sequence

import numpy as np

from modeling.embeddings import DEFAULT_ENCODER, embed
from modeling.progress import Progress, silent

MOST_CANDIDATES = 5
OVERLAP_WEIGHT = 0.3
THRESHOLD = 0.55
_TEXTS_A_BATCH = 32_768  # 48 MiB of vectors from the default encoder.
_CELLS_A_BLOCK = 1_000_000


def similar_questions(
    products: Sequence[Sequence[str]], *, model: str = DEFAULT_ENCODER, progress: Progress = silent
) -> list[list[list[int]]]:
    """For each question of each product, return the indexes of its likely twins, best first."""
    found: list[list[list[int]]] = [[[] for _ in questions] for questions in products]
    rows: dict[str, int] = {}
    for questions in products:
        if len(questions) > 1:
            for question in questions:
                rows.setdefault(question, len(rows))
    if not rows:
        return found
    vectors = embed(list(rows), model=model, progress=progress)
    for index, questions in enumerate(products):
        if len(questions) > 1:
            own = vectors[[rows[q] for q in questions]]
            scores = own @ own.T
            np.fill_diagonal(scores, -1)
            found[index] = [
                [int(i) for i in np.argsort(-row)[:MOST_CANDIDATES] if row[i] >= 0.65]
                for row in scores
            ]
    return found
