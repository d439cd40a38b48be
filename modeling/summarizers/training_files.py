"""From a dataset's files, and a corpus's, to a checkpoint."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from modeling.errors import InputError
from modeling.examples import Example
from modeling.formats.corpus import EVERY_TABLE, read_corpus
from modeling.formats.datasets import read_examples
from modeling.formats.fields import split_named
from modeling.formats.files import open_paths
from modeling.formats.names import listed
from modeling.formats.records import Finished, Review
from modeling.progress import Progress
from modeling.summarizers import checkpoints, running
from modeling.summarizers.base import Texts
from modeling.summarizers.files import no_such_split
from modeling.summarizers.learner import Learner
from modeling.training import folders
from modeling.training.record import Record
from modeling.training.watching import Watcher

Columns = Mapping[str, Sequence[str]]  # of the corpus's tables, by field

# The split of examples that serve only to keep their entities out of the corpus.
_HELD_OUT = "test"


def train_on_files(
    learner: Learner,
    dataset: Path,
    *,
    out: Path,
    dev: Path | None = None,
    corpus: Sequence[Path] = (),
    columns: Columns | None = None,
    leave_out: Sequence[Path] = (),
    watcher: Watcher,
) -> Record:
    folders.check_usable(out)
    examples = _named(dataset, "train")
    if dev:
        # It takes the place of any dev split that the dataset has.
        examples = [*_only("train", examples), *_only("dev", _named(dev, "dev"))]
    learner.settings.check_for(running.kinds_of(examples))
    if corpus and not learner.reads_corpus:
        watcher.log("These settings learn from references alone, so the corpus is not read.")
    elif corpus:
        for path in leave_out:
            examples += _only("", read_examples([path], allow_leaks=True))
        examples += _only("", list(_beside(dataset, [dev, *leave_out], watcher.log)))
    read = partial(_read_corpus, corpus, columns or {}, watcher.progress)
    entities = cache(read) if corpus else None
    return checkpoints.train(learner, examples, out, corpus=entities, watcher=watcher)


def _named(path: Path, split: str) -> list[Example]:
    """Read a dataset that must have this split. Examples in no split count as it."""
    examples = [replace(e, split=e.split or split) for e in read_examples([path])]
    if not any(example.split == split for example in examples):
        raise no_such_split(path, split, examples)
    return examples


def _only(split: str, examples: Sequence[Example]) -> list[Example]:
    return [e if split and e.split == split else replace(e, split=_HELD_OUT) for e in examples]


def _beside(
    dataset: Path, given: Sequence[Path | None], log: Callable[[str], None]
) -> Iterator[Example]:
    """Read the dataset's other splits, as test.json beside train.json, though nobody named them."""
    known = {path.resolve() for path in [dataset, *given] if path}
    for path in sorted(dataset.parent.iterdir()):
        if _without_split(path) == _without_split(dataset) and path.resolve() not in known:
            try:
                yield from read_examples([path], allow_leaks=True)
                log(f"The entities of {path} are left out of the corpus too.")
            except InputError as error:
                log(f"The entities of {path} cannot be left out of the corpus. {error}")


def _without_split(path: Path) -> str:
    return re.sub(
        "[a-z]+", lambda word: "*" if split_named(word[0]) else word[0], path.name.lower()
    )


def _read_corpus(
    paths: Sequence[Path], columns: Columns, progress: Progress
) -> list[tuple[str, Texts]]:
    reviews = defaultdict(list)
    for done, record in enumerate(read_corpus(open_paths(paths), {EVERY_TABLE: columns})):
        progress(done, None, "Reading the corpus's files")
        if isinstance(record, Review):
            reviews[record.subject.id].append(record.text)
        elif isinstance(record, Finished) and record.has_text:
            for source in record.example.sources:
                reviews[source.id] += [passage.text for passage in source.passages]
    if not reviews:
        raise InputError(f"{listed([str(path) for path in paths])}: there are no reviews here.")
    return [(entity, tuple(texts)) for entity, texts in reviews.items()]
