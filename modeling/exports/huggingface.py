"""A folder that `datasets.load_dataset` opens and the Hugging Face hub can hold."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any

import orjson

from modeling.examples import Example
from modeling.exports import card, croissant, qa_records, records
from modeling.exports.jsontext import as_lines
from modeling.exports.records import Column
from modeling.exports.release import File, Release

_SPLIT_NAMES = {"train": "train", "dev": "validation", "test": "test"}
_TYPES = {"text": "string", "number": "float64", "boolean": "bool"}
_GUIDE = """\
`data/` holds a JSON Lines file for each split, where dev is called `validation`.
`croissant.json` describes them in the Croissant format.

```python
from datasets import load_dataset

dataset = load_dataset("path/to/this/folder")
```"""

Rows = Iterable[dict[str, Any]]


def files(release: Release) -> Iterator[File]:
    form = qa_records if release.of_products else records
    return folder(release, card.summaries(release, [form.ID, *form.COLUMNS]), _rows)


def _rows(example: Example) -> Rows:
    if example.is_product:
        return [{"id": example.id} | qa_records.record(example, is_uniform=True)]
    return [{"id": example.id} | records.record(example)]


def folder(release: Release, topic: card.Topic, rows: Callable[[Example], Rows]) -> Iterator[File]:
    tables = []
    for split, name in _SPLIT_NAMES.items():
        path, checksum = f"data/{name}.jsonl", hashlib.sha256()
        yield File(path, _lines(chain.from_iterable(map(rows, release.examples(split))), checksum))
        # `datasets` refuses a split with no rows, so an empty file goes unlisted.
        if topic.sizes[split]:
            tables.append(croissant.Table(name, path, checksum.hexdigest()))
    text = _header(release, topic, tables) + card.markdown(release, topic, guide=_GUIDE)
    yield File("README.md", [text.encode()])
    metadata = croissant.metadata(release, topic, tables)
    yield File("croissant.json", [orjson.dumps(metadata, option=orjson.OPT_INDENT_2)])


def _lines(rows: Rows, checksum: "hashlib._Hash") -> Iterator[bytes]:
    for line in as_lines(rows):
        checksum.update(line)
        yield line


def _header(release: Release, topic: card.Topic, tables: Iterable[croissant.Table]) -> str:
    """Return the card's YAML. Types are declared, as none can be guessed from an empty list."""
    name = "".join(letter if letter.isprintable() else " " for letter in topic.name)
    lines = [
        f"pretty_name: {json.dumps(name, ensure_ascii=False)}",
        *([f"license: {release.licence}"] if release.licence else []),
        f"task_categories:\n- {topic.task}",
        f"tags:\n- {topic.tag}" + ("\n- synthetic" if release.is_model_written else ""),
        "configs:\n- config_name: default\n  data_files:",
        *(f"  - split: {table.name}\n    path: {table.path}" for table in tables),
        "dataset_info:\n  features:",
        *_features(topic.columns, indent="  "),
    ]
    return "\n".join(["---", *lines, "---\n\n"])


def _features(columns: Iterable[Column], indent: str) -> Iterator[str]:
    for column in columns:
        yield f"{indent}- name: {column.name}"
        if column.fields:
            yield f"{indent}  list:"
            yield from _features(column.fields, indent + "  ")
        else:
            yield f"{indent}  {'sequence' if column.is_list else 'dtype'}: {_TYPES[column.type]}"
