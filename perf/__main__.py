"""Run one timing program: `python -m perf NAME [--json]`.

A program is a module of this package with `measure(options) -> dict`, and optionally
`add_arguments(parser)`. Its "ratio" is the first-named baseline's cost over ours, in the worst
case timed.
"""

import argparse
import json
import signal
import sys
from collections.abc import Iterator
from contextlib import redirect_stdout
from importlib import import_module
from pathlib import Path
from typing import Any


def programs() -> list[str]:
    # Read as text, since importing every program would load every program's libraries.
    modules = Path(__file__).parent.glob("[!_]*.py")
    return sorted(path.stem for path in modules if "\ndef measure(" in path.read_text())


def lines(report: dict[Any, Any], indent: str = "") -> Iterator[str]:
    for key, value in report.items():
        if isinstance(value, dict):
            yield f"{indent}{key}"
            yield from lines(value, indent + "  ")
        else:
            yield f"{indent}{key}: {round(value, 3) if isinstance(value, float) else value}"


def main() -> None:
    chooser = argparse.ArgumentParser(prog="python -m perf", description="Run a timing program.")
    chooser.add_argument("name", choices=programs())
    name = chooser.parse_args(sys.argv[1:2]).name
    program = import_module(f"perf.{name}")

    parser = argparse.ArgumentParser(prog=f"python -m perf {name}", description=program.__doc__)
    parser.add_argument("--json", action="store_true", help="print one JSON value")
    if hasattr(program, "add_arguments"):
        program.add_arguments(parser)
    options = parser.parse_args(sys.argv[2:])

    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # Unwind, so that the servers stop.
    with redirect_stdout(sys.stderr):
        report = program.measure(options)
    print(json.dumps(report) if options.json else "\n".join(lines(report)))


if __name__ == "__main__":
    main()
