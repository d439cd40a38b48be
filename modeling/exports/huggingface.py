"""A folder that `datasets.load_dataset` opens and the Hugging Face hub can hold."""

import hashlib
import json
from collections.abc import Iterable, Iterator

import orjson

from modeling.exports import card, croissant
from modeling.exports.records import COLUMNS, ID, record
from modeling.exports.release import File, Release

_SPLIT_NAMES = {"train": "train", "dev": "validation", "test": "test"}
_COLUMNS = [ID, *COLUMNS]
_GUIDE = """\
`data/` holds a JSON Lines file for each split, where dev is called `validation`.
`croissant.json` describes them in the Croissant format.

```python
from datasets import load_dataset

dataset = load_dataset("path/to/this/folder")
```"""


def files(release: Release) -> Iterator[File]:
    tables = []
    for split, name in _SPLIT_NAMES.items():
        path, checksum = f"data/{name}.jsonl", hashlib.sha256()
        yield File(path, _lines(release, split, checksum))
        # `datasets` refuses a split with no rows, so an empty file goes unlisted.
        if release.sizes[split]:
            tables.append(croissant.Table(name, path, checksum.hexdigest()))
    text = _header(release, tables) + card.markdown(release, guide=_GUIDE, columns=_COLUMNS)
    yield File("README.md", [text.encode()])
    metadata = croissant.metadata(release, tables, _COLUMNS)
    yield File("croissant.json", [orjson.dumps(metadata, option=orjson.OPT_INDENT_2)])


def _lines(release: Release, split: str, checksum: "hashlib._Hash") -> Iterator[bytes]:
    for example in release.examples(split):
        # In ASCII, because readers that split lines as Unicode does would cut a review at U+2028.
        line = json.dumps({"id": example.id} | record(example)).encode() + b"\n"
        checksum.update(line)
        yield line


def _header(release: Release, tables: Iterable[croissant.Table]) -> str:
    """Return the card's YAML. Types are declared, as none can be guessed from an empty list."""
    name = "".join(letter if letter.isprintable() else " " for letter in release.name)
    lines = [
        f"pretty_name: {json.dumps(name, ensure_ascii=False)}",
        *([f"license: {release.licence}"] if release.licence else []),
        "task_categories:\n- summarization",
        "tags:\n- opinion-summarization" + ("\n- synthetic" if release.is_model_written else ""),
        "configs:\n- config_name: default\n  data_files:",
        *(f"  - split: {table.name}\n    path: {table.path}" for table in tables),
        "dataset_info:\n  features:",
        *(
            f"  - name: {column.name}\n    {'sequence' if column.is_list else 'dtype'}: string"
            for column in _COLUMNS
        ),
    ]
    return "\n".join(["---", *lines, "---\n\n"])
