"""A summary cut into sentences, each tied to the source sentences behind it.

Texts are cut here because JavaScript counts an emoji as two characters and Python as one.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from modeling import evidence
from modeling.examples import Passage, Source
from modeling.text import Span, count_words, sentence_spans

_WORD = re.compile(r"\w+")
_MOST_SHOWN = 4  # source sentences for one sentence, shared among its entities
_NEARLY_AS_GOOD = 0.4  # of the best source sentence's score
_ENOUGH_FOUND = 0.5  # of a sentence's content words

Bigram = tuple[str, str]


class Piece(NamedTuple):
    text: str
    is_shared: bool  # with a reference


@dataclass(frozen=True)
class Sentence:
    before: str  # white space
    pieces: list[Piece]
    behind: list[str]  # ids of source sentences, best first
    is_unsupported: bool


@dataclass(frozen=True)
class Text:
    sentences: list[Sentence]
    words: int
    is_by_entailment: bool


class SourcePiece(NamedTuple):
    id: str
    before: str
    text: str


class CutSource:
    """An entity's passages as sentences that have ids."""

    def __init__(self, source: Source, side: int) -> None:
        self.source, self._side = source, side
        self.sentences = evidence.source_sentences(source.passages)
        self.passages: list[tuple[Passage, list[SourcePiece]]] = [(p, []) for p in source.passages]
        end = 0
        for index, sentence in enumerate(self.sentences):
            passage, pieces = self.passages[sentence.passage]
            before = passage.text[end if pieces else 0 : sentence.span[0]]
            end = sentence.span[1]
            pieces.append(SourcePiece(self._id(index), before, passage.text[slice(*sentence.span)]))

    def _id(self, index: int) -> str:
        return f"source-{self._side}-{index}"

    def behind(self, sentences: Sequence[str], most: int) -> list[dict[str, str]]:
        """Return, for each sentence, the texts of its evidence by their ids."""
        return [
            {
                self._id(index): self.sentences[index].text
                for index, score in found
                if score >= _NEARLY_AS_GOOD * found[0][1]
            }
            for found in evidence.retrieve(sentences, self.sentences, most)
        ]


def mark(
    text: str,
    sources: Sequence[CutSource],
    references: Iterable[str] = (),
    supported: Sequence[bool] | None = None,
) -> Text:
    """`supported` holds an entailment model's verdicts. Without them, shared words decide."""
    spans = sentence_spans(text)
    sentences = [text[start:end] for start, end in spans]
    if supported is not None and len(supported) != len(spans):
        supported = None
    by_source = [
        source.behind(sentences, min(3, _MOST_SHOWN // len(sources))) for source in sources
    ]
    has_sources = any(source.sentences for source in sources)
    bigrams = {pair for reference in references for pair in pairwise(_words(reference))}
    marked, end = [], 0
    for at, sentence in enumerate(sentences):
        behind = {id: quoted for found in by_source for id, quoted in found[at].items()}
        is_backed = supported[at] if supported else _is_backed(sentence, list(behind.values()))
        before, end = text[end : spans[at][0]], spans[at][1]
        pieces = list(_cut(sentence, _shared(sentence, bigrams)))
        marked.append(Sentence(before, pieces, list(behind), has_sources and not is_backed))
    return Text(marked, count_words(text), supported is not None)


def _words(text: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(text)]


def _found_in(words: Iterable[str], texts: Sequence[str]) -> list[bool]:
    """Retrieval passes over words such as "the", so only content words are ever found."""
    return list(map(bool, evidence.retrieve(words, texts, 1)))


def _is_backed(sentence: str, quoted: Sequence[str]) -> bool:
    words = set(_words(sentence))
    return sum(_found_in(words, quoted)) >= _ENOUGH_FOUND * sum(_found_in(words, [sentence]))


def _shared(sentence: str, bigrams: set[Bigram]) -> list[Span]:
    """Return the runs of two or more words that a reference has too, unless all are slight."""
    spans: list[Span] = []
    for one, two in pairwise(_WORD.finditer(sentence)):
        if (one[0].lower(), two[0].lower()) in bigrams:
            start = spans.pop()[0] if spans and spans[-1][1] == one.end() else one.start()
            spans.append((start, two.end()))
    has_content = _found_in((sentence[start:end] for start, end in spans), [sentence])
    return [span for span, is_kept in zip(spans, has_content, strict=True) if is_kept]


def _cut(text: str, spans: Sequence[Span]) -> Iterator[Piece]:
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    for at, (start, end) in enumerate(pairwise(edges)):
        if start < end:
            yield Piece(text[start:end], is_shared=at % 2 == 1)
