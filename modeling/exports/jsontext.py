"""JSON in ASCII. Research code opens files in the system's own encoding, and some readers of
JSON Lines would cut a text at U+2028.
"""

import json
from collections.abc import Iterable, Iterator
from typing import Any


def encoded(value: Any) -> bytes:
    return json.dumps(value).encode()


def as_list(rows: Iterable[Any]) -> Iterator[bytes]:
    yield b"["
    for index, row in enumerate(rows):
        yield (b",\n" if index else b"\n") + encoded(row)
    yield b"\n]\n"


def as_lines(rows: Iterable[Any]) -> Iterator[bytes]:
    return (encoded(row) + b"\n" for row in rows)
