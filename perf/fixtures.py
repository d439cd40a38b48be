"""Large projects for the timing programs."""

import subprocess
from pathlib import Path

from perf.site import ROOT, SUMBENCH, environment


def labelling_project(
    data: Path,
    *,
    tasks: int,
    slug: str = "timed",
    sentences: int = 3,
    done: int = 0,
    ahead: int = 0,
    last_vote: bool = False,
) -> str:
    """Add a project of labelling tasks at overlap 3 to a data folder, and return its slug.

    A task shows `sentences` sentences of 50 characters on each side. The first `done` tasks have
    all three responses, and the `ahead` after them only the owner's. With `last_vote`, every other
    task has two responses from others, so each of the owner's resolves one.
    """
    call = f"fill({slug!r}, {tasks}, {sentences}, {done}, {ahead}, {last_vote})"
    script = f"from perf.filling import fill; {call}"
    for arguments in (["migrate"], ["shell", "--command", script]):
        line = [*SUMBENCH, *arguments, "--verbosity=0"]
        subprocess.run(line, env=environment(data), cwd=ROOT, check=True)
    return slug
