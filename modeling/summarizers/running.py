"""Running a system on examples. This is the one place where they are stripped to their text."""

from collections import deque
from collections.abc import Iterable, Iterator

from modeling.errors import InputError
from modeling.examples import Example
from modeling.progress import Progress, silent
from modeling.qa.shuffling import shuffled
from modeling.summarizers.base import QA, Input, Lesson, Summaries, Summarizer


def fit(summarizer: Summarizer, examples: Iterable[Example], progress: Progress = silent) -> None:
    """Fit on those of the examples that are in the train split."""
    train = (example for example in examples if example.split == "train")
    summarizer.fit((Lesson(_input(example), example.references) for example in train), progress)


def summarize(
    summarizer: Summarizer, examples: Iterable[Example], total: int, progress: Progress = silent
) -> Iterator[tuple[Example, Summaries]]:
    waiting: deque[Example] = deque()

    def inputs() -> Iterator[Input]:
        for example in examples:
            waiting.append(example)
            yield _input(example)

    progress(0, total, "Summarizing")
    try:
        for done, summaries in enumerate(summarizer.summarize(inputs()), 1):
            yield waiting.popleft(), summaries
            progress(done, total, "Summarizing")
    except InputError as error:
        if not waiting:
            raise
        raise InputError(f"Stopped at {waiting[0].id}. {error}") from error


def _input(example: Example) -> Input:
    if example.is_product:
        # In published files a seed comes first, so order would be a label too.
        return (tuple(QA(p.question, p.text) for p in shuffled(example).sources[0].passages),)
    return tuple(tuple(passage.text for passage in source.passages) for source in example.sources)
