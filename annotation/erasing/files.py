"""Getting deleted rows out of SQLite's files, where they linger in free space and in the log."""

from django.db import connection

# Writers wait while the file is rewritten, which takes a few seconds at this size.
LARGEST_REWRITTEN_AT_ONCE = 512 * 2**20
MILLISECONDS_FOR_READERS = 3000


def purge(*, whatever_the_size: bool = False) -> None:
    """Rewrite the database file and empty its log. PostgreSQL's own vacuum sees to its files."""
    if connection.vendor != "sqlite":
        return
    size = _pragma("page_count") * _pragma("page_size")
    if whatever_the_size or size <= LARGEST_REWRITTEN_AT_ONCE:
        with connection.cursor() as cursor:
            cursor.execute("VACUUM")
    # A long reader, such as an export, must not hold up every writer. The log is then emptied
    # by being written over.
    patience = _pragma("busy_timeout")
    _pragma(f"busy_timeout = {MILLISECONDS_FOR_READERS}")
    try:
        _pragma("wal_checkpoint(TRUNCATE)")
    finally:
        _pragma(f"busy_timeout = {patience}")


def _pragma(statement: str) -> int:
    with connection.cursor() as cursor:
        return cursor.execute(f"PRAGMA {statement}").fetchone()[0]
