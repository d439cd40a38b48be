"""Other annotation tools, timed beside Sumbench. Each lives in a virtual environment of its own."""

import os
import random
import subprocess
import sys
from pathlib import Path

import platformdirs

OVERLAP = 3
WORDS = ["the", "service", "was", "slow", "but", "our", "order", "came", "well", "packed"]


def texts(count: int) -> list[str]:
    """Return distinct, seeded documents of 300 characters."""
    rng = random.Random(0)
    return [f"{number} {' '.join(rng.choices(WORDS, k=80))}"[:300] for number in range(count)]


def program(name: str, requirement: str) -> Path:
    """Return a peer's command, installing the peer on first use."""
    folder = os.environ.get("SUMBENCH_PEERS") or platformdirs.user_cache_path("sumbench") / "peers"
    venv = Path(folder, name).resolve()
    if not (venv / "bin" / name).exists():
        print(f"Installing {requirement} in {venv}", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", venv], check=True)
        install = [str(venv / "bin/python"), "-m", "pip", "install", "--quiet", requirement]
        subprocess.run(install, check=True, stdout=sys.stderr)
    return venv / "bin" / name


def bare_environment(home: str) -> dict[str, str]:
    return {"PATH": os.defpath, "HOME": home}
