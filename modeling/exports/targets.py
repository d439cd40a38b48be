"""Where files go: into a zip as it streams, or on to disk without harming what is there."""

import filecmp
import io
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from modeling.errors import InputError
from modeling.exports.release import File

_BLOCK = 1 << 18
# A file that only one layout writes, and so tells whose folder it is in.
_MARKS = {"anno.json", "qa_summary_filtered_train.json", "croissant.json"}
_UNWRITTEN_TYPES = ".7z .bz2 .csv .gz .json .parquet .rar .tar .tgz .tsv .txt .xlsx .xz .zst"


class _Pipe(io.RawIOBase):
    """Holds what ZipFile has written until it is sent on."""

    def __init__(self) -> None:
        self.held = bytearray()

    def write(self, data: Any) -> int:
        self.held += data
        return len(data)

    def drain(self) -> bytes:
        data, self.held = bytes(self.held), bytearray()
        return data


def zipped(files: Iterable[File], level: int = 1) -> Iterator[bytes]:
    """Stream a zip in flat memory. It holds no times, so the same files give the same bytes."""
    pipe = _Pipe()
    # By default the lightest level that compresses, since someone is waiting for the download.
    with ZipFile(pipe, "w", ZIP_DEFLATED, compresslevel=level) as archive:
        for name, chunks in files:
            with archive.open(name, "w", force_zip64=True) as member:
                for chunk in chunks:
                    member.write(chunk)
                    if len(pipe.held) >= _BLOCK:
                        yield pipe.drain()
            archive.getinfo(name).external_attr = 0o100644 << 16
    yield pipe.drain()


def save(files: Iterable[File], out: Path, *, overwrite: bool = False) -> list[Path]:
    """Write a folder, a zip or a lone JSON Lines file, as the name says. Return the paths."""
    if not out.is_dir() and (str(out) == "-" or out.suffix.lower() in _UNWRITTEN_TYPES.split()):
        raise InputError(
            f"An export cannot be written as {out}. "
            "Give a folder, a .zip or, for raw labels, a .jsonl file."
        )
    if out.suffix.lower() == ".zip":
        return _place([File(out.name, zipped(files))], out.parent, overwrite)
    if out.suffix.lower() == ".jsonl" and not out.is_dir():
        first, *others = islice(files, 2)
        if others:
            raise InputError(f"This format is several files. Give a folder or a .zip, not {out}.")
        return _place([File(out.name, first.chunks)], out.parent, overwrite)
    return _place(files, out, overwrite)


def _place(files: Iterable[File], folder: Path, overwrite: bool) -> list[Path]:
    """Write every file aside first, so that a failure or a refusal changes none."""
    _check_folder(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder, prefix=".export-") as aside:
        moves = {folder / name: _write(Path(aside, name), chunks) for name, chunks in files}
        _check_unmixed(folder, {target.name for target in moves})
        for target, written in moves.items():
            _check_target(target, written, overwrite)
        for target, written in moves.items():
            target.parent.mkdir(parents=True, exist_ok=True)
            written.replace(target)
    return list(moves)


def _write(path: Path, chunks: Iterable[bytes]) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb", buffering=_BLOCK) as file:
        file.writelines(chunks)
    return path


def _check_folder(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file, where a folder is needed.")


def _check_unmixed(folder: Path, names: set[str]) -> None:
    others = [mark for mark in sorted(_MARKS - names) if (folder / mark).exists()]
    if others and names & _MARKS:
        raise InputError(
            f"{folder} holds a dataset in another format ({others[0]}), so nothing was written. "
            "Choose another folder."
        )


def _check_target(target: Path, written: Path, overwrite: bool) -> None:
    _check_folder(target.parent)
    if target.is_dir():
        raise InputError(f"{target} is a folder, where a file is needed.")
    if target.exists() and not overwrite and not filecmp.cmp(target, written, shallow=False):
        raise InputError(
            f"{target} already holds something else, so nothing was written. "
            "Choose another place, or add --overwrite."
        )
