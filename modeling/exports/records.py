"""A pair as a record of CoCoTrip's dev.json, which both layouts are made of."""

from typing import Any, NamedTuple

from modeling.examples import Example


class Column(NamedTuple):
    name: str
    is_list: bool
    description: str
    type: str = "text"  # or number, or boolean
    fields: tuple["Column", ...] = ()  # of each record, in a list of records


def _entity_columns(side: str) -> list[Column]:
    key, entity = f"entity_{side}", f"entity {side.upper()}"
    return [
        Column(key, False, f"The id of {entity}."),
        Column(f"{key}_name", False, "Its name, or an empty text."),
        Column(f"{key}_region", False, "Its region, or an empty text."),
        Column(f"{key}_uid", True, "The ids of its reviews."),
        Column(f"{key}_reviews", True, "Its reviews, in the same order."),
        Column(f"{key}_summary", True, f"Contrastive references: what is said of {entity} alone."),
    ]


ID = Column("id", False, "The two entities' ids, joined by a vertical bar.")
COLUMNS = [
    *_entity_columns("a"),
    *_entity_columns("b"),
    Column("common_summary", True, "Common references: what is said of both entities."),
]


def record(example: Example) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for side, source in zip("ab", example.sources, strict=True):
        key = f"entity_{side}"
        values |= {
            key: source.id,
            f"{key}_name": source.name,
            f"{key}_region": source.region,
            f"{key}_uid": [passage.id for passage in source.passages],
            f"{key}_reviews": [passage.text for passage in source.passages],
            f"{key}_summary": example.references[side],
        }
    return values | {"common_summary": example.references["common"]}
