"""Large projects for the timing programs."""

import json
import subprocess
from pathlib import Path
from typing import Any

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
    run(data, "perf.filling", "fill", slug, tasks, sentences, done, ahead, last_vote)
    return slug


def campaign_project(data: Path, *, responses: int, slug: str = "big") -> str:
    """Add a campaign in full swing, with about so many responses, and return its slug."""
    run(data, "perf.large_project", "fill", slug, responses)
    run(data, "perf.surroundings", "furnish", slug)
    return slug


def run(data: Path, module: str, function: str, *arguments: object) -> Any:
    """Call a function in a process that has Django set up on a data folder. It may return JSON."""
    call = f"json.dumps({function}(*{arguments!r}))"
    script = f"import json; from {module} import {function}; print({call})"
    for command in (["migrate"], ["shell", "--command", script]):
        line = [*SUMBENCH, *command, "--verbosity=0"]
        printed = subprocess.check_output(line, env=environment(data), cwd=ROOT)
    return json.loads(printed.splitlines()[-1])
