"""How long summaries are and how abstractive. Neither is better high or low."""

from collections.abc import Sequence

from modeling.dataset_statistics import ORDERS, novel_shares, passage_tokens, tokens_of
from modeling.examples import Example
from modeling.metrics.base import Figure, Metric, Scores, System, Tally
from modeling.parts import parts_of
from modeling.progress import Progress, silent
from modeling.text import count_words


class Length(Metric):
    name = "length"
    title = "Length"

    def signature(self) -> str:
        return "length|words"

    def score(
        self, examples: Sequence[Example], systems: Sequence[System], progress: Progress = silent
    ) -> list[Scores]:
        found: list[Scores] = []
        for outputs in systems:
            progress(len(found), len(systems), self.title)
            tally = Tally(examples, [Figure("length", "Words", None)])
            for row, (example, summaries) in enumerate(zip(examples, outputs, strict=True)):
                for part in parts_of(example.sources):
                    if part.key in summaries:
                        tally.add(row, part.kind, [count_words(summaries[part.key])])
            found.append(tally.scores())
        return found


class NovelNgrams(Metric):
    """Counted as in a dataset's statistics, so that outputs and references can be compared."""

    name = "novel_ngrams"
    title = "Novel n-grams"
    needs_sources = True

    def signature(self) -> str:
        return "novel|case:kept|punctuation:yes"

    def score(
        self, examples: Sequence[Example], systems: Sequence[System], progress: Progress = silent
    ) -> list[Scores]:
        figures = [Figure(f"novel{order}", f"Novel {order}-grams", None) for order in ORDERS]
        tallies = [Tally(examples, figures) for _ in systems]
        for row, example in enumerate(examples):
            progress(row, len(examples), self.title)
            entities = [[*map(passage_tokens, source.passages)] for source in example.sources]
            for part in parts_of(entities) if self.applies(example) else ():
                passages = [tokens for entity in part.pick(entities) for tokens in entity]
                written = [tokens_of(outputs[row].get(part.key, "")) for outputs in systems]
                by_order = [novel_shares(passages, written, order) for order in ORDERS]
                for tally, shares in zip(tallies, zip(*by_order, strict=True), strict=True):
                    tally.add(row, part.kind, shares)
        return [tally.scores() for tally in tallies]
