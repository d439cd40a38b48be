"""Bringing the database up to date."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.files import locks
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor

from modeling.errors import InputError


@contextmanager
def taking_turns(name: str) -> Iterator[None]:
    """Let in one process of this data folder at a time."""
    with (settings.DATA_DIR / f"{name}.lock").open("w") as lock:
        locks.lock(lock, locks.LOCK_EX)
        yield


def _apply_here() -> None:
    call_command("migrate", verbosity=0, interactive=False)


def migrate(apply: Callable[[], None] = _apply_here) -> None:
    with taking_turns("migrate"):
        try:
            executor = MigrationExecutor(connection)
        except DatabaseError as error:
            name = connection.settings_dict["NAME"]
            raise InputError(f"Cannot open the database {name}: {str(error).strip()}") from error
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            apply()
