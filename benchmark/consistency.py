"""Reading a project as it stood at one moment, while annotators go on writing to it."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction


@contextmanager
def consistent_reads() -> Iterator[None]:
    """Hold one view of the database, and no lock that a writer waits for. Write nothing inside."""
    if connection.in_atomic_block:
        yield  # the caller's transaction has already settled what is seen
    elif connection.vendor == "sqlite":
        # Not atomic(), whose BEGIN IMMEDIATE would take SQLite's one write lock.
        _execute("BEGIN DEFERRED")
        try:
            yield
        finally:
            _execute("ROLLBACK")
    else:
        with transaction.atomic():
            _execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield


def _execute(statement: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute(statement)
