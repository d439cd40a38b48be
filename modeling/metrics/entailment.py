"""Whether a source entails a summary's sentences, by an NLI model on retrieved evidence."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

from modeling.evidence import retrieve, source_sentences
from modeling.examples import Example, Source
from modeling.metrics.base import Figure, Marks, Metric, Scores, System, Tally
from modeling.parts import Part, parts_of
from modeling.progress import Progress, silent
from modeling.text import sentences

DEFAULT_MODEL = "cross-encoder/nli-deberta-v3-small"
EVIDENCE = 3
THRESHOLD = 0.5
_EXAMPLES_AT_ONCE = 8


class Claim(NamedTuple):
    sentence: str
    evidence: tuple[str, ...]  # one entity's sentences, the best first


class Support(Metric):
    """The share of a summary's sentences that its source entails."""

    name = "support"
    title = "Supported sentences"
    uses_model = True
    needs_sources = True
    figure = Figure("support", "Supported")
    only = ""  # the one kind of summary that it scores, if not all

    def __init__(self, model: str = DEFAULT_MODEL) -> None:
        self.model = model

    def signature(self) -> str:
        return f"{self.name}|model:{self.model}|evidence:bm25-{EVIDENCE}|threshold:{THRESHOLD}"

    def score(
        self, examples: Sequence[Example], systems: Sequence[System], progress: Progress = silent
    ) -> list[Scores]:
        return [self._shares(examples, marks) for marks in self.mark(examples, systems, progress)]

    def score_in_detail(
        self, examples: Sequence[Example], systems: Sequence[System], progress: Progress = silent
    ) -> list[tuple[Scores, Marks | None]]:
        marked = self.mark(examples, systems, progress)
        return [(self._shares(examples, marks), marks) for marks in marked]

    def mark(
        self, examples: Sequence[Example], systems: Sequence[System], progress: Progress = silent
    ) -> list[Marks]:
        marked: list[Marks] = [[{} for _ in examples] for _ in systems]
        for start in range(0, len(examples), _EXAMPLES_AT_ONCE):
            rows = range(len(examples))[start : start + _EXAMPLES_AT_ONCE]
            wanted = {
                (system, row, part): claims
                for row in rows
                for system, part, claims in self._claims(examples[row], [s[row] for s in systems])
            }
            report = partial(progress, start, len(examples), self.title)
            every = (claim for summary in wanted.values() for claim in chain(*summary))
            entailed = _entailed(every, self.model, report)
            for (system, row, part), summary in wanted.items():
                marked[system][row][part] = [entailed.issuperset(claims) for claims in summary]
        return marked

    def _witnesses(self, example: Example, part: Part) -> list[Source]:
        """Each of these must entail a sentence: what is common is true of both entities."""
        return part.pick(example.sources)

    def _claims(
        self, example: Example, outputs: System
    ) -> Iterator[tuple[int, str, list[tuple[Claim, ...]]]]:
        """Yield each system's parts, with a claim for each sentence and witness."""
        for part in parts_of(example.sources) if self.applies(example) else ():
            if self.only not in ("", part.kind):
                continue
            written = {n: sentences(s[part.key]) for n, s in enumerate(outputs) if part.key in s}
            distinct = list({sentence for summary in written.values() for sentence in summary})
            witnesses = [_against(one, distinct) for one in self._witnesses(example, part)]
            for system, summary in written.items():
                yield system, part.key, [tuple(w[one] for w in witnesses) for one in summary]

    def _shares(self, examples: Sequence[Example], marks: Marks) -> Scores:
        tally = Tally(examples, [self.figure], only=self.only)
        for row, (example, by_part) in enumerate(zip(examples, marks, strict=True)):
            for part in parts_of(example.sources):
                if verdicts := by_part.get(part.key):
                    tally.add(row, part.kind, [100 * sum(verdicts) / len(verdicts)])
        return tally.scores()


class CounterpartSupport(Support):
    """The share of a contrastive summary's sentences that the other entity's reviews entail."""

    name = "counterpart_support"
    title = "Sentences true of the other entity"
    figure = Figure("counterpart_support", "True of the other", higher_is_better=False)
    only_pairs = True
    only = "contrastive"

    def score_in_detail(
        self, examples: Sequence[Example], systems: Sequence[System], progress: Progress = silent
    ) -> list[tuple[Scores, Marks | None]]:
        # Its verdicts must not be taken for those of support.
        return Metric.score_in_detail(self, examples, systems, progress)

    def _witnesses(self, example: Example, part: Part) -> list[Source]:
        return [source for n, source in enumerate(example.sources) if n not in part.positions]


def supported_sentences(
    examples: Sequence[Example], systems: Sequence[System], progress: Progress = silent
) -> list[Marks]:
    """Mark each system's sentences. `Support.score_in_detail` gives these with the scores."""
    return Support().mark(examples, systems, progress)


def _against(source: Source, written: Sequence[str]) -> dict[str, Claim]:
    known = list(dict.fromkeys(sentence.text for sentence in source_sentences(source.passages)))
    return {
        sentence: Claim(sentence, tuple(known[index] for index, _ in found))
        for sentence, found in zip(written, retrieve(written, known, EVIDENCE), strict=True)
    }


def _entailed(claims: Iterable[Claim], model: str, report: Callable[[], None]) -> set[Claim]:
    """Try the best evidence alone, then with more: a sentence too many can distract the model."""
    from modeling.metrics.networks import entailment

    waiting, entailed = sorted(set(claims)), set()
    for count in range(1, EVIDENCE + 1):
        waiting = [one for one in waiting if len(one.evidence) >= count and one not in entailed]
        pairs = [(" ".join(claim.evidence[:count]), claim.sentence) for claim in waiting]
        for index, probability in entailment(pairs, model):
            report()
            if probability > THRESHOLD:
                entailed.add(waiting[index])
    return entailed
