"""Putting a product's QA pairs in an order that says nothing about which of them are seeds."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace

from modeling.examples import Example, Origin, Passage, Source
from modeling.qa.seeds import question_key


def by_question(passages: Iterable[Passage]) -> dict[str, list[Passage]]:
    """Gather each question's answers, in their order. Ids are no guide: files repeat them."""
    groups = defaultdict(list)
    for passage in passages:
        groups[question_key(passage.question)].append(passage)
    return groups


def shuffled(example: Example, seed: int = 0) -> Example:
    """Shuffle the questions, and the answers to each, and number them afresh.

    The order depends on content alone, so shuffling twice changes nothing. Reviews stay put.
    """
    if not example.is_product:
        return example
    return replace(example, sources=(_shuffled(example.sources[0], seed),))


def with_stand_ins(example: Example) -> Example:
    """Where no pair says how it got in, mark each question's first answer as a stand-in seed."""
    source = example.sources[0]
    if not example.is_product or any(p.origin or p.rewrites for p in source.passages):
        return example
    keys = [question_key(passage.question) for passage in source.passages]
    firsts = {key: index for index, key in reversed(list(enumerate(keys)))}
    passages = tuple(
        replace(passage, origin=Origin.STAND_IN) if firsts[key] == index else passage
        for index, (key, passage) in enumerate(zip(keys, source.passages, strict=True))
    )
    return replace(example, sources=(replace(source, passages=passages),))


def _shuffled(source: Source, seed: int) -> Source:
    def lot(*content: object) -> bytes:
        return hashlib.sha256(ascii((seed, source.id, content)).encode()).digest()

    copies: Counter[bytes] = Counter()

    def place(pair: Passage) -> tuple[bytes, bytes]:
        # Labels only order pairs with the same text, and each copy draws a lot of its own.
        rewrites = [(r.text, float(r.score), r.is_selected, r.author) for r in pair.rewrites]
        whole = lot(pair.question, pair.text, pair.question_type, str(pair.origin), rewrites)
        copies[whole] += 1
        return lot(pair.question, pair.text), lot(whole, copies[whole])

    groups = by_question(source.passages)
    passages: list[Passage] = []
    for number, key in enumerate(sorted(groups, key=lot)):
        for pair in sorted(groups[key], key=place):
            qid = f"q{number}"
            passages.append(replace(pair, question_id=qid, id=f"{qid}_a{len(passages)}"))
    return replace(source, passages=tuple(passages))
