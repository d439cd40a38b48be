"""Child processes that never outlive their parent.

The parent holds the child's standard input open. However the parent ends, even by SIGKILL, that
pipe closes, and the child takes it as the order to stop.
"""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from django.conf import settings

Process = subprocess.Popen[bytes]

GRACE_VARIABLE = "SUMBENCH_CHILD_GRACE"
SOURCE_ROOT = Path(__file__).resolve().parents[1]


def spawn(module: str, *arguments: str, grace: float, descriptors: Collection[int] = ()) -> Process:
    """Start `python -m module`. Once told to stop, it has `grace` seconds to clean up."""
    environment = os.environ | {"SUMBENCH_DATA": str(settings.DATA_DIR), GRACE_VARIABLE: str(grace)}
    if (SOURCE_ROOT / "manage.py").exists():  # A checkout need not be installed.
        paths = [str(SOURCE_ROOT), os.environ.get("PYTHONPATH", "")]
        environment["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
    return subprocess.Popen(
        # -P keeps the working folder, and any benchmark.py in it, off the import path.
        [sys.executable, "-P", "-m", module, *arguments],
        cwd=settings.DATA_DIR,
        env=environment,
        stdin=subprocess.PIPE,
        stdout=sys.__stderr__,
        pass_fds=descriptors,
        # Ctrl-C then reaches the parent alone, which stops its children in order.
        start_new_session=True,
    )


def stop(children: Collection[Process], *, grace: float) -> None:
    """Tell children to stop, and kill those still there after `grace` seconds."""
    for child in children:
        if child.stdin:
            child.stdin.close()
    deadline = time.monotonic() + grace
    for child in children:
        try:
            child.wait(max(0, deadline - time.monotonic()))
        except subprocess.TimeoutExpired:
            with suppress(ProcessLookupError):
                os.killpg(child.pid, signal.SIGKILL)
            child.wait()


def unwind_when_told() -> None:
    """Make SIGTERM, and in a spawned child its parent's end, run `finally` blocks and exit."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))
    if grace := os.environ.pop(GRACE_VARIABLE, None):
        threading.Thread(target=_follow_parent, args=[float(grace)], daemon=True).start()


def _follow_parent(grace: float) -> None:
    os.read(0, 1)
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(grace)
    os.killpg(os.getpid(), signal.SIGKILL)
