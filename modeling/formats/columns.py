"""Which columns of a table hold what: guessed from their names, and open to correction."""

import hashlib
from collections.abc import Mapping, Sequence

from modeling.errors import InputError
from modeling.formats.names import find_column, listed, plain

ColumnMap = dict[str, list[str]]  # each field's columns; several are joined
FIELDS = ("entity", "text", "id", "name", "region")

_KINDS = (
    *("entity", "hotel", "business", "product", "listing", "property", "restaurant", "place"),
    *("offering", "item", "app"),
)
_REVIEW = ("review", "reviews", "comment", "document", "doc")
_ENTITY_IDS = (*(f"{kind} {end}" for kind in _KINDS for end in ("id", "key", "code")), "asin")
_NAMES = (*(f"{kind} {end}" for kind in _KINDS for end in ("name", "title")),)
_TEXTS = (
    *(f"{start} {end}" for start in _REVIEW for end in ("text", "body", "content", "full")),
    *("text", "review", "content", "body", "comment", "comments", "full text", "reviews"),
)
_PROS = ("positive review", "review positive", "positive", "pros", "liked")
_CONS = ("negative review", "review negative", "negative", "cons", "disliked")
_REVIEW_IDS = (*(f"{start} id" for start in _REVIEW), "uid")
_REGIONS = (
    *(f"{kind} {end}" for end in ("city", "region") for kind in ("", *_KINDS)),
    *("destination", "town", "locality", "area"),
)
_ADDRESSES = tuple(f"{kind} address" for kind in ("", *_KINDS))
KNOWN_NAMES = (
    *(*_KINDS, *_ENTITY_IDS, *_NAMES, *_TEXTS, *_PROS, *_CONS, *_REVIEW_IDS, *_REGIONS),
    *("id", "name"),
)


def layout_of(columns: Sequence[str]) -> str:
    """Return a key that the tables with these columns share."""
    return hashlib.blake2b("\n".join(sorted(columns)).encode(), digest_size=6).hexdigest()


def column_map(
    columns: Sequence[str], sample: Sequence[Sequence[str]], chosen: Mapping[str, Sequence[str]]
) -> ColumnMap:
    """Return the chosen columns, and a guess for each field that was not chosen."""
    values = {column: [row[at].strip() for row in sample] for at, column in enumerate(columns)}
    usable = [column for column in columns if any(values[column]) or not sample]

    def pick(field: str, *names: str) -> list[str]:
        found = find_column(usable, names)
        return list(chosen.get(field, [found] if found else []))

    name = pick("name", *_NAMES, *_KINDS[1:], "name")
    region = pick("region", *_REGIONS)
    entity = pick("entity", *_ENTITY_IDS, "entity")
    is_bare = "name" not in chosen and [plain(column) for column in name] == ["name"]
    if entity and is_bare and _varies_within(values[entity[0]], values[name[0]]):
        name = []  # it is the reviewer's
    review_id = pick("id", *_REVIEW_IDS)
    bare_id = find_column(usable, ["id"])
    if bare_id and name and _stands_for(values[bare_id], values[name[0]]):
        entity = entity or pick("entity", bare_id)
    elif bare_id and bare_id not in entity:
        review_id = review_id or pick("id", bare_id)
    if not entity and name and "entity" not in chosen:
        # A name alone would make one hotel of a whole chain.
        entity = list(dict.fromkeys(name + region + pick("address", *_ADDRESSES)))
    text = list(chosen["text"]) if "text" in chosen else _guess_text(usable) or _guess_text(columns)
    return {"entity": entity, "text": text, "id": review_id, "name": name, "region": region}


def _varies_within(ids: Sequence[str], names: Sequence[str]) -> bool:
    return len(set(zip(ids, names, strict=True))) > 1.2 * len(set(ids))


def _stands_for(ids: Sequence[str], names: Sequence[str]) -> bool:
    """Say whether a column called just `id` is the entity's: it repeats, always with one name."""
    distinct = len(set(ids))
    return (
        all(ids) and 2 * distinct <= len(ids) and distinct == len(set(zip(ids, names, strict=True)))
    )


def _guess_text(columns: Sequence[str]) -> list[str]:
    if whole := find_column(columns, _TEXTS):
        return [whole]
    return [found for names in (_PROS, _CONS) if (found := find_column(columns, names))]


def resolve(name: str, columns: Sequence[str], chosen: Mapping[str, Sequence[str]]) -> ColumnMap:
    """Turn the column names that someone typed into the table's own."""
    resolved: ColumnMap = {}
    for field, typed in chosen.items():
        if field not in FIELDS:
            raise InputError(f"There is no field {field!r}. The fields are: {listed(FIELDS)}.")
        parts = [
            part
            for text in typed
            for part in (
                [text] if find_column(columns, [text]) else text.replace("+", ",").split(",")
            )
            if plain(part) or part in columns
        ]
        resolved[field] = [_column(name, columns, part) for part in parts]
    return resolved


def _column(name: str, columns: Sequence[str], typed: str) -> str:
    if column := find_column(columns, [typed]):
        return column
    raise InputError(f"{name} has no column {typed!r}. Its columns are: {listed(columns)}.")


def missing_fields(mapping: ColumnMap) -> list[str]:
    return [field for field in ("entity", "text") if not mapping[field]]
