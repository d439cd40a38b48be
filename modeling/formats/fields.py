"""The fields of a published form's records, kept exactly and checked as they are read."""

import re
from pathlib import PurePath
from typing import Any

from modeling.errors import InputError
from modeling.formats import limits
from modeling.formats.grids import as_text
from modeling.formats.names import plain, storable

SPLIT_NAMES = {
    **dict.fromkeys(["train", "training"], "train"),
    **dict.fromkeys(["dev", "development", "val", "valid", "validation"], "dev"),
    **dict.fromkeys(["test", "testing"], "test"),
}


def split_named(name: str) -> str:
    """Return the split that a name such as `Validation` or `testset` means, or nothing."""
    return SPLIT_NAMES.get(re.sub("(dataset|set|data|split)$", "", plain(name)), "")


def split_of_file(path: PurePath) -> str:
    """Go by a word of the file's name, or else by the nearest folder that is named for a split."""
    named = {split_named(word) for word in re.findall(r"[a-z]+", path.stem)} - {""}
    if named:
        return named.pop() if len(named) == 1 else ""
    return next(filter(None, (split_named(folder.name) for folder in path.parents)), "")


def split_called(place: str, name: str) -> str:
    if name and not split_named(name):
        raise InputError(f"{place}: the split {storable(name)!r} is not train, dev or test.")
    return split_named(name)


def label(place: str, record: dict[str, Any], key: str) -> str:
    return text(place, record, key, limits.MAX_LABEL_CHARACTERS)


def text(
    place: str, record: dict[str, Any], key: str, most: int = limits.MAX_TEXT_CHARACTERS
) -> str:
    """Return a text that may be absent."""
    value = record.get(key)
    is_number = isinstance(value, int | float) and not abs(value) > 1e100
    if not (is_number or isinstance(value, str | None)) or len(as_text(value)) > most:
        raise InputError(f"{place}: {key} must be a text of at most {most:,} characters.")
    return storable(as_text(value))


def require(place: str, record: dict[str, Any], *keys: str) -> None:
    for key in keys:
        if key not in record:
            raise InputError(f"{place}: {key} is missing.")


def texts(place: str, record: dict[str, Any], key: str) -> list[str]:
    require(place, record, key)
    values = [record[key]] if isinstance(record[key], str) else record[key]
    if not isinstance(values, list) or not all(isinstance(value, str | int) for value in values):
        raise InputError(f"{place}: {key} must be a list of texts.")
    found = [storable(str(value)) for value in values]
    if any(len(one) > limits.MAX_TEXT_CHARACTERS for one in found):
        raise InputError(
            f"{place}: {key} has a text of over {limits.MAX_TEXT_CHARACTERS:,} characters."
        )
    return found


def summaries(place: str, record: dict[str, Any], key: str) -> tuple[str, ...]:
    return tuple(summary for summary in texts(place, record, key) if summary.strip())
