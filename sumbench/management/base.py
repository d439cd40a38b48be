"""What every `sumbench` command shares: --json, a progress bar, and one message on failure."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.core.serializers.json import DjangoJSONEncoder
from tqdm import tqdm

from modeling.errors import InputError
from sumbench import database

# Time left goes by the mean pace, since slow steps, such as scoring on dev, come now and then.
_BAR: dict[str, Any] = {"leave": False, "disable": None, "unit": "", "smoothing": 0}


@dataclass(frozen=True)
class Report:
    data: Any
    text: str


class ProgressBar:
    """A Progress on standard error, drawn only for a terminal."""

    def __init__(self) -> None:
        self._bar: tqdm | None = None

    def __call__(self, done: int, total: int | None, note: str = "") -> None:
        if self._bar is None or self._bar.total != total or done < self._bar.n:
            self.close()
            # Starting at `done` keeps work that was resumed out of the time left.
            self._bar = tqdm(total=total, initial=done, desc=note, **_BAR)
        self._bar.set_description_str(note, refresh=False)
        self._bar.update(done - self._bar.n)

    def say(self, line: str) -> None:
        """Print a line above the bar."""
        tqdm.write(line, file=sys.stderr)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None


class Command(BaseCommand):
    needs_database = True
    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath"),
        *("--traceback", "--no-color", "--force-color"),
    }
    progress: ProgressBar

    def run(self, **options: Any) -> Report | None:
        raise NotImplementedError

    def show(self, report: Report, *, as_json: bool) -> None:
        if as_json:
            self.stdout.write(json.dumps(report.data, cls=DjangoJSONEncoder))
        elif report.text:
            self.stdout.write(report.text)
        self.stdout.flush()

    def run_from_argv(self, argv: list[str]) -> None:
        try:
            # With --traceback, Django raises instead of printing "CommandError: ...".
            super().run_from_argv([*argv[:2], "--traceback", *argv[2:]])
        except CommandError as error:
            sys.exit(f"Error: {error}")

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand.replace("_", "-"), **kwargs)
        parser.add_argument("--json", action="store_true", help="print one JSON value")
        return parser

    def handle(self, *args: Any, **options: Any) -> None:
        with self._working():
            if self.needs_database:
                database.migrate()
            report = self.run(**options)
        if report:
            self.show(report, as_json=options["json"])

    @contextmanager
    def _working(self) -> Iterator[None]:
        self.progress = ProgressBar()
        try:
            # Libraries print, and standard output is for the report alone.
            with redirect_stdout(sys.stderr):
                yield
        except InputError as error:
            raise CommandError(str(error)) from error
        except OSError as error:
            if error.filename is None:
                raise
            raise CommandError(f"{error.filename}: {error.strerror}.") from error
        finally:
            self.progress.close()
