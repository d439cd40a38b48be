"""Writing millions of rows without making a model instance of each. Needs Django set up."""

import json
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from typing import Any

from django.core.management.color import no_style
from django.db import connection
from django.db.models import DateTimeField, JSONField, Max, Model
from django.utils import timezone

ROWS_A_WRITE = 50_000
Shape = tuple[type[Model], tuple[str, ...]]  # a table, and the columns that are given


class Rows:
    """Buffered inserts with ids known in advance. A column that is not given has its default."""

    def __init__(self) -> None:
        self.waiting: dict[Shape, list[list[Any]]] = defaultdict(list)
        self.last_ids: dict[type[Model], int] = {}

    def next_id(self, model: type[Model]) -> int:
        if model not in self.last_ids:
            self.last_ids[model] = model._default_manager.aggregate(last=Max("pk"))["last"] or 0
        return self.last_ids[model] + 1

    def add(self, model: type[Model], **values: Any) -> int:
        pk = self.last_ids[model] = self.next_id(model)
        rows = self.waiting[model, ("id", *values)]
        rows.append([pk, *values.values()])
        if len(rows) == ROWS_A_WRITE:
            self.flush()
        return pk

    def flush(self) -> None:
        with connection.cursor() as cursor:
            for shape, rows in self.waiting.items():
                statement, encoders, defaults = _insert(shape)
                for row in rows:
                    for column, encode in encoders:
                        row[column] = None if row[column] is None else encode(row[column])
                    row += defaults
                cursor.executemany(statement, rows)
        self.waiting.clear()

    def finish(self) -> None:
        """Write the rest, and have the database number new rows after these."""
        self.flush()
        with connection.cursor() as cursor:
            for statement in connection.ops.sequence_reset_sql(no_style(), list(self.last_ids)):
                cursor.execute(statement)


@cache
def _insert(shape: Shape) -> tuple[str, list[tuple[int, Callable[[Any], Any]]], list[Any]]:
    """Return an INSERT, what encodes each JSON or time column, and the other columns' values."""
    model, given = shape
    fields = {field.attname: field for field in model._meta.concrete_fields}
    by_kind: dict[type, Callable[[Any], Any]] = {
        JSONField: json.dumps,
        DateTimeField: connection.ops.adapt_datetimefield_value,
    }
    kinds = enumerate(type(fields[name]) for name in given)
    encoders = [(column, by_kind[kind]) for column, kind in kinds if kind in by_kind]
    defaults = {
        name: field.get_db_prep_save(
            timezone.now() if getattr(field, "auto_now_add", False) else field.get_default(),
            connection,
        )
        for name, field in fields.items()
        if name not in given and not field.null and not field.has_db_default()
    }
    names = [*given, *defaults]
    columns, marks = '", "'.join(names), ", ".join(["%s"] * len(names))
    statement = f'INSERT INTO {model._meta.db_table} ("{columns}") VALUES ({marks})'
    return statement, encoders, list(defaults.values())
