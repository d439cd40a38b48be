"""BERTScore (Zhang et al. 2020): F1 of greedy matches between two texts' token embeddings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from modeling.metrics.base import Figure
from modeling.metrics.comparisons import Case, Likeness
from modeling.progress import Progress, silent

if TYPE_CHECKING:
    from torch import Tensor

# Embeddings are held for this many characters at a time: about 250 MB with 1,024 dimensions.
_CHARACTERS_HELD = 250_000


@dataclass(frozen=True)
class BertScore(Likeness):
    name: str
    title: str
    model: str  # a name on the hub, or a folder
    layer: int
    leading_space: bool
    baseline: float = 0.0  # the F1 of unrelated texts, which is rescaled to 0
    exact: bool = False  # float32 even where bfloat16 is quicker

    uses_model = True
    several_references = "best"

    def __post_init__(self) -> None:
        object.__setattr__(self, "figures", (Figure(self.name, self.title),))

    def settings(self) -> str:
        space = "yes" if self.leading_space else "no"
        model = f"model:{self.model}|layer:{self.layer}|space:{space}"
        return f"bertscore|f1|{model}|idf:no|baseline:{self.baseline:g}"

    def compare(self, cases: Sequence[Case], progress: Progress = silent) -> Iterator[tuple[float]]:
        from modeling.metrics.networks import embed_tokens

        groups = list(_groups(cases))
        done, total = 0, sum(len(texts) for texts, _ in groups)
        for texts, group in groups:
            progress(done, total, self.title)
            embedded = {}
            prepared = [" " * self.leading_space + text.strip() for text in texts]
            for index, vectors in embed_tokens(prepared, self.model, self.layer, exact=self.exact):
                embedded[texts[index]] = vectors
                progress(done := done + 1, total, self.title)
            for candidate, references in group:
                best = max(_f1(embedded.get(candidate), embedded.get(one)) for one in references)
                yield (100 * (best - self.baseline) / (1 - self.baseline),)


COQASUM = BertScore("bertscore", "BERTScore", "FacebookAI/roberta-large", 17, leading_space=True)
# The layer and the baseline are those that the bert-score package publishes for this model.
COCOSUM = BertScore(
    "bertscore_deberta",
    "BERTScore (DeBERTa)",
    "microsoft/deberta-xlarge-mnli",
    40,
    leading_space=False,
    baseline=0.5150192,
    exact=True,  # Rescaling doubles any error, and there is no figure to check against.
)


def _groups(cases: Sequence[Case]) -> Iterator[tuple[list[str], list[Case]]]:
    """Yield runs of cases that fit in memory, with their distinct texts that are not blank."""
    texts: dict[str, None] = {}
    group: list[Case] = []
    held = 0
    for case in cases:
        if held > _CHARACTERS_HELD and case[1] != group[-1][1]:
            yield list(texts), group
            texts, group, held = {}, [], 0
        group.append(case)
        for text in (case[0], *case[1]):
            if text not in texts and text.strip():
                texts[text] = None
                held += len(text)
    if group:
        yield list(texts), group


def _f1(candidate: "Tensor | None", reference: "Tensor | None") -> float:
    """Both are (tokens, width). The first and last tokens can be matched, but are not averaged."""
    if candidate is None or reference is None or min(len(candidate), len(reference)) <= 2:
        return 0.0
    cosines = candidate @ reference.T
    precision = cosines[1:-1].amax(dim=1).mean().item()
    recall = cosines[:, 1:-1].amax(dim=0).mean().item()
    return 2 * precision * recall / (precision + recall)
