"""Bringing the database up to date."""

from django.conf import settings
from django.core.files import locks
from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from modeling.errors import InputError


def migrate() -> None:
    """Apply pending migrations. Commands that start together take turns."""
    with (settings.DATA_DIR / "migrate.lock").open("w") as lock:
        locks.lock(lock, locks.LOCK_EX)
        try:
            connection.ensure_connection()
        except OperationalError as error:
            raise InputError(f"Cannot open the database: {str(error).strip()}") from error
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False)
