"""LexRank (Erkan and Radev, 2004): take the sentences that are most like the others.

As in the CoQASum paper, a question with its answer counts as one sentence.
"""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator
from statistics import fmean
from typing import TYPE_CHECKING, Any, ClassVar

from pydantic import Field

from modeling.errors import InputError
from modeling.parts import parts_of
from modeling.progress import Progress, silent
from modeling.summarizers.base import QA, Input, Lesson, Passages, Summaries, Summarizer, Texts
from modeling.summarizers.settings import Settings
from modeling.text import count_words, sentences, words

if TYPE_CHECKING:
    import numpy as np

# Every sentence is compared with every other. Sixteen reviews have about a hundred.
MAX_SENTENCES = 5000
# With no references to learn from: about the lengths of CoCoTrip's and CoQASum's.
USUAL_WORDS = {"contrastive": 115, "common": 18, "summary": 104}


def _length_field(kind: str) -> Any:
    return Field(
        None,
        ge=1,
        le=2000,
        title=f"{kind.capitalize()} words",
        description="The length to aim for. By default, the mean of the train split's references.",
        json_schema_extra={"kind": kind},
    )


class LexRankSettings(Settings):
    contrastive_words: int | None = _length_field("contrastive")
    common_words: int | None = _length_field("common")
    summary_words: int | None = _length_field("summary")
    max_similarity: float = Field(
        0.6,
        ge=0,
        le=1,
        title="Repetition limit",
        description="Pass over a text whose cosine with one already taken is above this.",
    )


class LexRank(Summarizer):
    settings_type: ClassVar[type[Settings]] = LexRankSettings
    settings: LexRankSettings

    @abstractmethod
    def vectors(self, entities: list[Texts]) -> "np.ndarray":
        """Return a unit-length row for each sentence of each entity, in order."""

    def fit(self, lessons: Iterable[Lesson], progress: Progress = silent) -> None:
        lengths: dict[str, list[int]] = defaultdict(list)
        for lesson in lessons:
            for part in parts_of(lesson.input):
                lengths[part.kind] += map(count_words, lesson.references[part.key])
        means = {
            kind: round(fmean(lengths[kind] or [usual])) for kind, usual in USUAL_WORDS.items()
        }
        chosen = {f"{kind}_words": self._length(kind, mean) for kind, mean in means.items()}
        self.settings = self.settings.model_copy(update=chosen)

    def summarize(self, inputs: Iterable[Input]) -> Iterator[Summaries]:
        for passages in inputs:
            entities = [_sentences(texts) for texts in passages]
            # Sorted, so that a common summary is the same whichever entity comes first.
            yield {
                part.key: self._extract(sorted(part.pick(entities)), part.kind)
                for part in parts_of(entities)
            }

    def _length(self, kind: str, otherwise: int) -> int:
        return getattr(self.settings, f"{kind}_words") or otherwise

    def _extract(self, entities: list[Texts], kind: str) -> str:
        from modeling.summarizers.centrality import ranked

        pool = [sentence for entity in entities for sentence in entity]
        if not pool:
            return ""
        if len(pool) > MAX_SENTENCES:
            raise InputError(
                f"LexRank takes up to {MAX_SENTENCES:,} sentences or QA pairs a summary, "
                f"not {len(pool):,}."
            )
        order = ranked(self.vectors(entities), self.settings.max_similarity)
        return _fill([pool[index] for index in order], self._length(kind, USUAL_WORDS[kind]))


def _sentences(passages: Passages) -> Texts:
    return tuple(found for passage in passages for found in _split(passage) if words(found))


def _split(passage: str | QA) -> list[str]:
    return [" ".join(passage).strip()] if isinstance(passage, QA) else sentences(passage)


def _fill(candidates: list[str], length: int) -> str:
    """Take whole sentences, at least one, that bring the summary nearer to its length."""
    taken: list[str] = []
    room = length
    for sentence in dict.fromkeys(candidates):
        if (size := count_words(sentence)) < 2 * room:
            taken.append(sentence)
            room -= size
        elif 4 * room <= length:
            break  # near enough: looking on would only find fragments
    return " ".join(taken or candidates[:1])
