"""Table 1 of either paper: how long inputs and summaries are, and how abstractive."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from statistics import fmean
from typing import NamedTuple, NotRequired, TypedDict

from modeling.examples import Example, Passage
from modeling.parts import parts_of

ORDERS = (1, 2, 3, 4)
# Words and punctuation, with their case: of the usual choices, the nearest to the paper's figures.
_TOKEN = re.compile(r"\w+|[^\w\s]+")

Tokens = list[str]


class Row(TypedDict):
    """One kind of summary, or one category of products. A mean over nothing is None."""

    kind: str
    category: NotRequired[str | None]  # None for all of them together
    products: NotRequired[int]
    raw_length: NotRequired[float | None]
    qa_pairs: NotRequired[int]
    references: int
    input_length: float | None
    summary_length: float | None
    novel: list[float | None]  # percent, for each of ORDERS


class Line(NamedTuple):
    title: str
    figures: list[str]
    novel: list[float | None]
    is_total: bool = False


class Table(NamedTuple):
    head: list[str]  # over the title and the figures; the novel n-grams follow
    lines: list[Line]


@dataclass(frozen=True, slots=True)
class _Counts:
    """The figures of one part of one example."""

    passages: int
    input: int
    raw: int
    summaries: list[int]
    novel: list[list[float]]  # for each of ORDERS


def describe(examples: Iterable[Example]) -> list[Row]:
    """Return a row for each kind of summary or, of products, for each category and for all."""
    kinds: dict[str, list[_Counts]] = defaultdict(list)
    categories: dict[str, list[_Counts]] = defaultdict(list)
    for example in examples:
        entities = [list(map(passage_tokens, source.passages)) for source in example.sources]
        for part in parts_of(entities):
            passages = list(chain(*part.pick(entities)))
            counts = _count(passages, example.references[part.key], example.raw_summary)
            if example.is_product:
                categories[example.sources[0].region].append(counts)
            else:
                kinds[part.kind].append(counts)
    return [_row(kind, counted) for kind, counted in kinds.items()] + _by_category(categories)


def tabulate(rows: list[Row]) -> Table:
    """Lay the rows out for a page or a card."""
    if not any("category" in row for row in rows):
        head = ["Summary", "References", "Input length", "Summary length"]
        return Table(head, list(map(_kind_line, rows)))
    head = ["Category", "Products", "QA pairs"]
    head += ["Input length", "Raw summary length", "Reference length"]
    return Table(head, list(map(_category_line, rows)))


def shown(mean: float | None) -> str:
    return "n/a" if mean is None else f"{mean:,.1f}"


def category_name(category: str) -> str:
    """Amazon QA's categories come from file names, such as Video_Games."""
    return category.replace("_", " ") or "No category"


def _kind_line(row: Row) -> Line:
    figures = [f"{row['references']:,}", shown(row["input_length"]), shown(row["summary_length"])]
    return Line(row["kind"].capitalize(), figures, row["novel"])


def _category_line(row: Row) -> Line:
    category = row["category"]
    lengths = [row["input_length"], row["raw_length"], row["summary_length"]]
    figures = [f"{row['products']:,}", f"{row['qa_pairs']:,}", *map(shown, lengths)]
    title = "All categories" if category is None else category_name(category)
    return Line(title, figures, row["novel"], is_total=category is None)


def tokens_of(text: str) -> Tokens:
    return _TOKEN.findall(text)


def passage_tokens(passage: Passage) -> Tokens:
    return tokens_of(f"{passage.question} {passage.text}")


def _count(passages: list[Tokens], written: Iterable[str], raw_summary: str) -> _Counts:
    references = [tokens_of(text) for text in written]
    return _Counts(
        passages=len(passages),
        input=sum(map(len, passages)),
        raw=len(tokens_of(raw_summary)),
        summaries=[len(tokens) for tokens in references],
        novel=[
            [share for share in novel_shares(passages, references, order) if share is not None]
            for order in ORDERS
        ],
    )


def _row(kind: str, counted: list[_Counts]) -> Row:
    summaries = [length for counts in counted for length in counts.summaries]
    by_order = zip(*[counts.novel for counts in counted], strict=True)
    return Row(
        kind=kind,
        references=len(summaries),
        input_length=_mean([counts.input for counts in counted]),
        summary_length=_mean(summaries),
        novel=[_mean(list(chain(*shares))) for shares in by_order],
    )


def _by_category(categories: dict[str, list[_Counts]]) -> list[Row]:
    rows = [_category_row(name, categories[name]) for name in sorted(categories, key=str.casefold)]
    return rows and [*rows, _category_row(None, list(chain(*categories.values())))]


def _category_row(category: str | None, counted: list[_Counts]) -> Row:
    row = _row("summary", counted)
    row["category"] = category
    row["products"] = len(counted)
    row["qa_pairs"] = sum(counts.passages for counts in counted)
    row["raw_length"] = _mean([counts.raw for counts in counted if counts.raw])
    return row


def novel_shares(passages: list[Tokens], summaries: list[Tokens], order: int) -> list[float | None]:
    """Return the percentage of each summary's n-grams in no passage, or None if it is too short."""
    written = [list(_ngrams(tokens, order)) for tokens in summaries]
    novel = set(chain(*written))
    for tokens in passages:
        novel.difference_update(_ngrams(tokens, order))
    return [
        100 * sum(map(novel.__contains__, grams)) / len(grams) if grams else None
        for grams in written
    ]


def _ngrams(tokens: Tokens, order: int) -> Iterator[tuple[str, ...]]:
    return zip(*[tokens[start:] for start in range(order)], strict=False)


def _mean(values: list[int] | list[float]) -> float | None:
    return round(fmean(values), 2) if values else None
