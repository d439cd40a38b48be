"""Writing many rows without making a model instance for each, which costs most of the time."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

from django.db import connection
from django.db.models import Model, QuerySet


def insert(
    model: type[Model], columns: str, rows: Sequence[Sequence[Any]], returning: str = "id"
) -> list[tuple[Any, ...]]:
    """Insert the rows that break no unique constraint, and return some columns of those."""
    if not rows:
        return []
    values = ",".join([f"({','.join(['%s'] * len(rows[0]))})"] * len(rows))
    sql = f"INSERT INTO {model._meta.db_table} ({columns}) VALUES {values}"
    with connection.cursor() as cursor:
        cursor.execute(f"{sql} ON CONFLICT DO NOTHING RETURNING {returning}", [*chain(*rows)])
        return cursor.fetchall()


def delete(rows: QuerySet[Any]) -> int:
    """Delete rows that nothing refers to. The database refuses if something does."""
    selected, parameters = rows.values("pk").query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(
            f"DELETE FROM {rows.model._meta.db_table} WHERE id IN ({selected})", parameters
        )
        return cursor.rowcount
