"""The option --map, which corrects the guess at a table's columns."""

from collections.abc import Sequence

from modeling.errors import InputError


def chosen_columns(pairs: list[str], fields: Sequence[str]) -> dict[str, list[str]]:
    chosen: dict[str, list[str]] = {}
    for pair in pairs:
        field, equals, column = pair.partition("=")
        if not equals or field.lower() not in fields:
            raise InputError(f"--map {pair}: write FIELD=COLUMN, for {', '.join(fields)}.")
        chosen.setdefault(field.lower(), []).append(column)
    return chosen
