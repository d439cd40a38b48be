"""Files to read, and the data files in a folder."""

import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO

import chardet

from modeling.errors import InputError
from modeling.formats.fields import split_named
from modeling.formats.names import storable
from modeling.formats.records import Note

COMPRESSED_SUFFIXES = {".gz", ".bz2", ".xz"}
SUFFIXES = {
    *(".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xls", ".ods", ".parquet"),
    *(".json", ".jsonl", ".ndjson", ".zip", ".tar", ".tgz", *COMPRESSED_SUFFIXES),
}
# One legacy encoding for each script: the Latin ones cannot be told apart by a few accents.
ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1251", "cp932", "cp949", "gb18030", "big5hkscs"),
)
BLOCK = 2**17


@dataclass(frozen=True)
class File:
    name: str  # as messages show it: "reviews.zip/2024/boston.csv"
    stream: IO[bytes]  # can seek

    @property
    def path(self) -> PurePosixPath:
        """The lower-cased name, without the ending that compression added."""
        path = PurePosixPath(self.name.lower())
        return path.with_suffix("") if path.suffix in COMPRESSED_SUFFIXES else path

    def size(self) -> int:
        return self.stream.seek(0, io.SEEK_END)

    def head(self, size: int = 512) -> bytes:
        self.stream.seek(0)
        head = self.stream.read(size)
        self.stream.seek(0)
        return head

    def encoding(self) -> str:
        # chardet judges by a sample, and plain ASCII tells it nothing.
        head = self.head(BLOCK)
        blocks = iter(lambda: self.stream.read(BLOCK), b"")
        sample = next((block for block in blocks if not block.isascii()), head)
        return chardet.detect(sample, include_encodings=ENCODINGS)["encoding"] or "utf-8"

    @contextmanager
    def text(self, encoding: str) -> Iterator[IO[str]]:
        self.stream.seek(0)
        text = io.TextIOWrapper(self.stream, encoding, errors="replace", newline="")
        try:
            yield text
        finally:
            if not text.closed:
                text.detach()  # or it would close the stream


def open_paths(paths: Iterable[Path]) -> Iterator[File | Note]:
    """Open each file in turn, and the data files in each folder."""
    for path in paths:
        if path.is_dir():
            yield from _open_folder(path)
        else:
            folder = path.absolute().parent.name
            yield from _open(path, f"{folder}/{path.name}" if split_named(folder) else path.name)


def _open_folder(folder: Path) -> Iterator[File | Note]:
    for path in sorted(folder.rglob("*")):
        inner = path.relative_to(folder).as_posix()
        name = f"{folder.resolve().name}/{inner}"
        if path.is_file() and not is_clutter(inner):
            yield from _open(path, name) if is_data(inner) else [left_out(name)]


def _open(path: Path, name: str) -> Iterator[File]:
    try:
        stream = path.open("rb")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    with stream:
        if not stream.seekable():
            raise InputError(f"Cannot read {path}: it is a pipe. Save it as a file first.")
        yield File(storable(name), stream)


def is_clutter(inner: str) -> bool:
    """Say whether a system or an office program put this file here."""
    parts = [part for part in PurePosixPath(inner).parts if part != ".."]
    return any(part.startswith((".", "~$")) or part == "__MACOSX" for part in parts)


def is_data(inner: str) -> bool:
    return PurePosixPath(inner).suffix.lower() in SUFFIXES


def left_out(name: str) -> Note:
    return Note(f"{storable(name)} was left out: by its name, it is no data file.")
