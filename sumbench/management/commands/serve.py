import signal
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser
from django.db import connection

from annotation.accounts import links
from jobs.models import Queue
from sumbench import address, database, supervisor, webserver
from sumbench.management import base


class Command(base.Command):
    help = "Start the site and its workers, and print a sign-in link."
    needs_database = False  # The port is taken first, so that a busy one changes nothing.

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--port",
            type=int,
            default=address.DEFAULT_PORT,
            help="default: %(default)s; 0 for a free one",
        )
        parser.add_argument(
            "--host",
            default="127.0.0.1",
            help="the address to listen on; by default only this machine can connect",
        )
        parser.add_argument("--demo", action="store_true", help="add the sample projects")
        parser.add_argument(
            "--no-workers", action="store_true", help="leave all jobs to `sumbench worker`"
        )

    def run(self, **options: Any) -> None:
        # SIGINT too: a shell starts background commands with it ignored.
        for ending in (signal.SIGINT, signal.SIGTERM):
            signal.signal(ending, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            listener = webserver.listen(options["host"], options["port"])
            database.migrate(lambda: supervisor.run_command("migrate", "-v0", "--skip-checks"))
            if options["demo"]:
                supervisor.run_command("demo")
            host, port = webserver.local_host(listener), listener.getsockname()[1]
            settings.ALLOWED_HOSTS.append(host)
            report = welcome(address.remember(f"http://{host}:{port}"))
            connection.close()
            with webserver.serving(listener):
                self.show(report, as_json=options["json"])
                supervisor.keep_workers_running([] if options["no_workers"] else list(Queue))


def welcome(url: str) -> base.Report:
    link = url + links.sign_in_path(links.owner())
    text = (
        f"Sumbench is running. Sign in with this link, which works once:\n\n    {link}\n\n"
        f"Its data is in {settings.DATA_DIR}. Press Ctrl-C to stop."
    )
    return base.Report(data={"url": url, "link": link}, text=text)
