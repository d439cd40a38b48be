"""Running a system on examples. This is the one place where they are stripped to their text."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Set
from typing import Any

from modeling.errors import InputError
from modeling.examples import Example, Origin, Passage
from modeling.parts import PAIR_KINDS, PRODUCT_KINDS, parts_of
from modeling.progress import Progress, silent
from modeling.qa.shuffling import shuffled, with_stand_ins
from modeling.summarizers.base import QA, Explained, Input, Lesson, Summaries, Summarizer


def fit(summarizer: Summarizer, examples: Iterable[Example], progress: Progress = silent) -> None:
    """Fit on those of the examples that are in the train split."""
    train = (example for example in examples if example.split == "train")
    summarizer.fit((lesson(summarizer, example) for example in train), progress)


def summarize(
    summarizer: Summarizer, examples: Iterable[Example], total: int, progress: Progress = silent
) -> Iterator[tuple[Example, Summaries]]:
    waiting: deque[Example] = deque()

    def inputs() -> Iterator[Input]:
        for example in examples:
            check_kinds(summarizer, kinds_of([example]))
            waiting.append(example)
            yield _input(_arranged(summarizer, example))

    progress(0, total, "Summarizing")
    try:
        for done, summaries in enumerate(summarizer.summarize(inputs()), 1):
            yield waiting.popleft(), summaries
            progress(done, total, "Summarizing")
    except InputError as error:
        if not waiting:
            raise
        raise InputError(f"Stopped at {waiting[0].id}. {error}") from error


def notes(summarizer: Summarizer, example: Example, summaries: Summaries) -> dict[str, Any]:
    """Return what the system said of these summaries, with chances in the example's own order."""
    if not isinstance(summaries, Explained):
        return {}
    found: dict[str, Any] = {"tokens_cut": summaries.tokens_cut} if summaries.tokens_cut else {}
    if summaries.seed_chances:
        [read] = _input(_arranged(summarizer, example))
        chances: dict[object, deque[float]] = defaultdict(deque)  # Copies take theirs in turn.
        for pair, chance in zip(read, summaries.seed_chances, strict=False):
            chances[pair].append(chance)
        own = (chances[pair] for pair in _input(example)[0])
        found["seed_chances"] = [left.popleft() if left else None for left in own]
    return found


def lesson(summarizer: Summarizer, example: Example) -> Lesson:
    if not example.is_product:
        return Lesson(_input(example), example.references)
    # Stand-ins go by the file's order, so they are marked before that is lost.
    arranged = _arranged(summarizer, with_stand_ins(example))
    seeds = tuple(map(_is_seed, arranged.sources[0].passages))
    return Lesson(_input(arranged), example.references, seeds)


def has_stand_ins(example: Example) -> bool:
    return any(p.origin == Origin.STAND_IN for p in with_stand_ins(example).sources[0].passages)


def kinds_of(examples: Iterable[Example]) -> frozenset[str]:
    return frozenset(part.kind for example in examples for part in parts_of(example.sources))


def check_kinds(system: Summarizer | type[Summarizer], kinds: Set[str]) -> None:
    if others := kinds - system.kinds:
        raise InputError(
            f"The system {system.name} summarizes {examples_called(system.kinds)}, "
            f"and this dataset has {examples_called(others)}."
        )


def examples_called(kinds: Set[str]) -> str:
    names = {"pairs of entities": PAIR_KINDS, "products' QA pairs": PRODUCT_KINDS}
    return " and ".join(name for name, theirs in names.items() if kinds & theirs)


def _is_seed(pair: Passage) -> bool:
    return pair.origin in (Origin.SEED, Origin.STAND_IN) or bool(pair.rewrites)


def _arranged(summarizer: Summarizer, example: Example) -> Example:
    # In published files a seed comes first, so order would be a label too.
    return example if summarizer.keeps_order else shuffled(example)


def _input(example: Example) -> Input:
    if example.is_product:
        return (tuple(QA(p.question, p.text) for p in example.sources[0].passages),)
    return tuple(tuple(passage.text for passage in source.passages) for source in example.sources)
