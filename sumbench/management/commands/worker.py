from typing import Any

from django.core.management.base import CommandParser

from jobs.models import Queue
from sumbench.management import base


class Command(base.Command):
    help = "Run background jobs, apart from `sumbench serve`."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--queue", choices=Queue.values, default=Queue.CPU.value, help="default: %(default)s"
        )
        parser.add_argument("--quiet", action="store_true", help="print errors only")

    def run(self, **options: Any) -> None:
        # Imported here so that `sumbench --help` does not open the broker.
        from jobs.worker import work
        from sumbench.celery import app

        queue = Queue(options["queue"])
        if not options["quiet"]:
            text = f"Running the jobs of the {queue} queue. Press Ctrl-C to stop."
            self.show(base.Report(data={"queue": queue}, text=text), as_json=options["json"])
        work(app, queue)
