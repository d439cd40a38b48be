"""Local folders that outlast their process only until another is made.

A process holds a lock on its folder. The system frees that however the process ends, even by
SIGKILL, so a folder that can be locked is abandoned.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import mkdtemp

from django.conf import settings
from django.core.files import locks


@contextmanager
def folder() -> Iterator[Path]:
    # Not the system's temporary folder, which is often small or held in memory.
    root = Path(settings.DATA_DIR, "scratch")
    root.mkdir(exist_ok=True)
    with ExitStack() as stack:
        with _locked(root, locks.LOCK_EX):  # so that nobody clears a folder before it is locked
            _clear_abandoned(root)
            made = Path(mkdtemp(dir=root))
            stack.enter_context(_locked(made, locks.LOCK_EX))
        stack.callback(shutil.rmtree, made, ignore_errors=True)
        yield made


def _clear_abandoned(root: Path) -> None:
    for path in root.iterdir():
        # Its owner may have just removed it.
        with suppress(FileNotFoundError), _locked(path, locks.LOCK_EX | locks.LOCK_NB) as is_free:
            if is_free:
                shutil.rmtree(path, ignore_errors=True)


@contextmanager
def _locked(path: Path, flags: int) -> Iterator[bool]:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        yield locks.lock(descriptor, flags)
    finally:
        os.close(descriptor)
