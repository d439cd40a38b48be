"""CoCoTrip's own files, as the CoCoSum code reads them."""

from collections.abc import Iterable, Iterator
from typing import Any

from modeling.examples import SPLITS, Example
from modeling.exports import card
from modeling.exports.jsontext import as_lines, as_list, encoded
from modeling.exports.records import COLUMNS, record
from modeling.exports.release import File, Release

_GUIDE = """\
| File | Holds |
|---|---|
| `train.json`, `dev.json`, `test.json` | A list of pairs, with the fields below |
| `anno.json` | Each split's pairs, without review text, names or regions |
| `few_cont.jsonl` | A line for each contrastive reference in train: `src` (reviews), `tgt` |
| `few_comm_pair.jsonl` | Two lines for each common reference in train, one for each order \
of the entities: `src`, `counter` (the other entity's reviews), `tgt` |"""


def files(release: Release) -> Iterator[File]:
    for split in SPLITS:
        yield File(f"{split}.json", as_list(map(record, release.examples(split))))
    yield File("anno.json", _annotations(release))
    yield File("few_cont.jsonl", as_lines(_contrastive_lessons(release.examples("train"))))
    yield File("few_comm_pair.jsonl", as_lines(_common_lessons(release.examples("train"))))
    text = card.markdown(release, card.summaries(release, COLUMNS), guide=_GUIDE)
    yield File("README.md", [text.encode()])


def _annotations(release: Release) -> Iterator[bytes]:
    for index, split in enumerate(SPLITS):
        yield (b"," if index else b"{") + encoded(split) + b": "
        yield from as_list(map(_annotation, release.examples(split)))
    yield b"}\n"


def _annotation(example: Example) -> dict[str, Any]:
    withheld = ("_reviews", "_name", "_region")
    return {key: value for key, value in record(example).items() if not key.endswith(withheld)}


def _contrastive_lessons(examples: Iterable[Example]) -> Iterator[dict[str, Any]]:
    for pair in map(record, examples):
        for key in ("entity_a", "entity_b"):
            for text in pair[f"{key}_summary"]:
                yield {"src": pair[f"{key}_reviews"], "tgt": text}


def _common_lessons(examples: Iterable[Example]) -> Iterator[dict[str, Any]]:
    for pair in map(record, examples):
        a, b = pair["entity_a_reviews"], pair["entity_b_reviews"]
        for text in pair["common_summary"]:
            yield {"src": a, "counter": b, "tgt": text}
            yield {"src": b, "counter": a, "tgt": text}
