"""What archives hold. Nothing is ever written to a path that an archive names."""

import bz2
import gzip
import lzma
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from modeling.errors import InputError
from modeling.formats import limits
from modeling.formats.files import BLOCK, File, is_clutter, is_data, left_out
from modeling.formats.names import storable
from modeling.formats.records import Note

_DECOMPRESSORS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh9": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError),
    *(EOFError, OSError, ValueError),
    RuntimeError,  # zipfile's word for a password, or for a compression method that it lacks
)


def is_workbook(file: File) -> bool:
    head = file.head()
    if not head.startswith(b"PK\x03\x04"):
        return head.startswith(b"\xd0\xcf\x11\xe0")
    with _reading(file), zipfile.ZipFile(file.stream) as archive:
        return not {"xl/workbook.xml", "content.xml"}.isdisjoint(archive.namelist())


def unpack(files: Iterable[File | Note]) -> Iterator[File | Note]:
    """Replace archives by what they hold. Each file can be read until the next is asked for."""
    unpacker = _Unpacker()
    for file in files:
        yield from unpacker.unpack(file, depth=0) if isinstance(file, File) else [file]


@contextmanager
def _reading(archive: File) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        cause = "it needs a password" if "encrypted" in str(error) else str(error).rstrip(".")
        raise InputError(f"{archive.name} cannot be unpacked: {cause}.") from None


class _Unpacker:
    """Counts what comes out of all the archives of one import."""

    def __init__(self) -> None:
        self.bytes = 0
        self.files = 0

    def unpack(self, file: File, depth: int) -> Iterator[File | Note]:
        members = self._members(file)
        if members is None:
            yield file
            return
        if depth == limits.MAX_ARCHIVE_DEPTH:
            raise InputError(f"{file.name}: archives are nested more than {depth} deep.")
        with _reading(file):
            for member in members:
                if isinstance(member, Note):
                    yield member
                    continue
                with tempfile.TemporaryFile() as copy:
                    while block := member.stream.read(BLOCK):
                        self.bytes += copy.write(block)
                        self._check_room(file)
                    yield from self.unpack(File(member.name, copy), depth + 1)

    def _members(self, file: File) -> Iterator[File | Note] | None:
        head = file.head()
        if head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            return None if is_workbook(file) else self._zip(file)
        if _is_tar(head):
            return self._tar(file)
        for magic, decompress in _DECOMPRESSORS.items():
            if head.startswith(magic):
                return self._compressed(File(file.name, decompress(file.stream)))
        return None

    def _compressed(self, file: File) -> Iterator[File | Note]:
        yield from self._tar(file) if _is_tar(file.head()) else [file]

    def _zip(self, file: File) -> Iterator[File | Note]:
        with zipfile.ZipFile(file.stream) as archive:
            entries = sorted(archive.infolist(), key=lambda entry: entry.filename)
            self.files += len(entries)
            self._check_room(file, sum(entry.file_size for entry in entries))
            for entry in entries:
                if not entry.is_dir():
                    yield from self._member(file, entry.filename, archive.open, entry)

    def _tar(self, file: File) -> Iterator[File | Note]:
        with tarfile.open(fileobj=file.stream, mode="r:", errors="replace") as archive:
            for entry in archive:
                self.files += 1
                self._check_room(file, entry.size)
                if entry.isfile():
                    yield from self._member(file, entry.name, archive.extractfile, entry)
                elif not entry.isdir() and not is_clutter(entry.name):
                    yield Note(f"{file.name}/{entry.name} was left out: it is only a link.")
            # tarfile takes a cut or damaged header for the end of the archive.
            file.stream.seek(archive.offset)
            if set(file.stream.read(2**20)) != {0}:
                raise tarfile.ReadError("it is cut short or damaged")

    def _member(
        self, archive: File, inner: str, open_entry: Callable[[Any], Any], entry: object
    ) -> Iterator[File | Note]:
        inner = inner.replace("\\", "/").removeprefix("./")
        name = storable(f"{archive.name}/{inner}")
        if is_clutter(inner):
            return
        if not is_data(inner):
            yield left_out(name)
            return
        with open_entry(entry) as stream:
            yield File(name, stream)

    def _check_room(self, archive: File, coming: int = 0) -> None:
        if self.bytes + coming > limits.MAX_UNPACKED_BYTES:
            raise limits.too_much(archive.name)
        if self.files > limits.MAX_FILES:
            raise InputError(f"{archive.name} holds more than {limits.MAX_FILES:,} files.")


def _is_tar(head: bytes) -> bool:
    return head[257:263] in (b"ustar\0", b"ustar ")
