"""A checkpoint's folder: what it holds, and who may write there."""

import fcntl
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from modeling.errors import InputError
from modeling.training.record import RECORD_FILE, Plan, Record
from modeling.training.watching import RESUME_FOLDER

P = TypeVar("P", bound=Plan)

CARD_FILE = "README.md"
FINGERPRINTS_FILE = "fingerprints.bin"
_PLAN = Path(RESUME_FOLDER, "plan.json")
_LOCK = Path(RESUME_FOLDER, "lock")


def is_finished(folder: Path) -> bool:
    return (folder / RECORD_FILE).is_file()


def is_resumable(folder: Path) -> bool:
    """Whether an unfinished training has saved any work here."""
    return (folder / _PLAN).is_file() and not is_finished(folder) and _holds_anything(folder)


def read(folder: Path) -> Record:
    if not is_finished(folder):
        if (folder / _PLAN).is_file():
            raise InputError(
                f"The training in {folder} is unfinished. Run its train command again to resume."
            )
        raise InputError(
            f"{folder} is not a checkpoint: it has no {RECORD_FILE}. "
            "Give the folder that `sumbench train --out` wrote."
        )
    record = _parse(Record, folder / RECORD_FILE)
    try:
        record.trained_on.fingerprints = (folder / FINGERPRINTS_FILE).read_bytes()
    except FileNotFoundError:
        raise InputError(f"The checkpoint {folder} has lost its {FINGERPRINTS_FILE}.") from None
    return record


def check(folder: Path, plan: Plan) -> None:
    """Refuse a folder that holds anything but this same training."""
    if is_finished(folder):
        differences = read(folder).differences(plan)
        held, advice = "a finished checkpoint", "Give another folder."
    elif is_resumable(folder):
        differences = _parse(Plan, folder / _PLAN).differences(plan)
        held = "an unfinished training"
        advice = (
            "Ask the same to resume it. To start afresh, give another folder or delete this one."
        )
    else:
        check_usable(folder)
        return
    if differences:
        raise InputError(f"{folder} holds {held} with {'; '.join(differences)}. {advice}")


def check_usable(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. A checkpoint needs a new or empty folder.")
    if not (is_finished(folder) or (folder / _PLAN).is_file()) and _holds_anything(folder):
        raise InputError(
            f"{folder} holds something other than a checkpoint. Give a new or empty folder."
        )


@contextmanager
def claimed(folder: Path, plan: Plan) -> Iterator[None]:
    """Keep other trainings out. The lock ends with its process, however that ends."""
    (folder / RESUME_FOLDER).mkdir(parents=True, exist_ok=True)
    with (folder / _LOCK).open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"Another training is writing to {folder} now.") from None
        check(folder, plan)  # Another may have come and gone since the caller looked.
        if is_finished(folder):
            raise InputError(f"Another training has just finished in {folder}.")
        _write(folder / _PLAN, plan.model_dump_json(indent=2).encode())
        yield


def finish(folder: Path, record: Record, files: dict[str, bytes]) -> None:
    """Write the record last, since it is what says that all the rest is there."""
    for name, content in {FINGERPRINTS_FILE: record.trained_on.fingerprints, **files}.items():
        _write(folder / name, content)
    _write(folder / RECORD_FILE, record.model_dump_json(indent=2).encode() + b"\n")
    tidy(folder)


def tidy(folder: Path) -> None:
    # On NFS the open lock keeps its folder from going, and a few bytes are no reason to fail.
    with suppress(OSError):
        shutil.rmtree(folder / RESUME_FOLDER)


def _holds_anything(folder: Path) -> bool:
    """Hidden files do not count, nor does the claim of a training that failed at once."""
    ours = {Path(RESUME_FOLDER), _LOCK, _PLAN, _unfinished(_PLAN)}
    held = (path.relative_to(folder) for path in folder.rglob("*"))
    return any(path not in ours and not path.parts[0].startswith(".") for path in held)


def _parse(kind: type[P], path: Path) -> P:
    try:
        return kind.model_validate_json(path.read_bytes())
    except ValidationError as error:
        fault = error.errors()[0]
        if fault["loc"] == ("format",):
            raise InputError(f"{path} is in a format that needs a newer Sumbench.") from None
        cause = ": ".join([*map(str, fault["loc"]), fault["msg"]])
        raise InputError(f"{path} is damaged, or not Sumbench's. {cause}.") from None


def _unfinished(path: Path) -> Path:
    return path.with_name(f"{path.name}.part")


def _write(path: Path, content: bytes) -> None:
    with _unfinished(path).open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    _unfinished(path).replace(path)
