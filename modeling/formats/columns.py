"""Which columns of a table hold what: guessed from their names, and open to correction."""

import hashlib
from collections.abc import Mapping, Sequence

from modeling.errors import InputError
from modeling.formats.kinds import KINDS, QA_PAIRS, Kind
from modeling.formats.names import find_column, listed, plain

ColumnMap = dict[str, list[str]]  # each field's columns; several are joined

_KINDS = (
    *("entity", "hotel", "business", "product", "listing", "property", "restaurant", "place"),
    *("offering", "item", "app"),
)
_REVIEW = ("review", "reviews", "comment", "document", "doc")
_ENTITY_IDS = (*(f"{kind} {end}" for kind in _KINDS for end in ("id", "key", "code")), "asin")
_URLS = tuple(f"{kind} {end}" for kind in _KINDS for end in ("url", "link", "slug"))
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
_QUESTIONS = (
    *(f"question {end}" for end in ("text", "", "body", "content", "title")),
    *("customer question", "questions", "q", "query"),
)
_ANSWERS = (
    *(
        f"{start} {end}"
        for start in ("answer", "answers")
        for end in ("text", "", "body", "content")
    ),
    *("best answer", "a", "reply", "reply text", "response"),
)
_PAIR_IDS = ("answer id", "answers id", "qaid", "pair id", "uid")
_QUESTION_IDS = ("question id", "qid")
_CATEGORIES = (*(f"{kind} category" for kind in ("", *_KINDS)), "main category", "department")
KNOWN_NAMES = (
    *(*_KINDS, *_ENTITY_IDS, *_NAMES, *_TEXTS, *_PROS, *_CONS, *_REVIEW_IDS, *_REGIONS),
    *(*_QUESTIONS, *_ANSWERS, *_PAIR_IDS, *_QUESTION_IDS, *_CATEGORIES),
    *(*_URLS, "id", "name", "question type"),
)


def layout_of(columns: Sequence[str]) -> str:
    """Return a key that the tables with these columns share."""
    return hashlib.blake2b("\n".join(sorted(columns)).encode(), digest_size=6).hexdigest()


def column_map(
    kind: Kind,
    columns: Sequence[str],
    sample: Sequence[Sequence[str]],
    chosen: Mapping[str, Sequence[str]],
) -> ColumnMap:
    """Return the chosen columns, and a guess for each field that was not chosen."""
    guesser = _Guesser(columns, sample, chosen)
    return guesser.qa_pairs() if kind is QA_PAIRS else guesser.reviews()


class _Guesser:
    def __init__(
        self,
        columns: Sequence[str],
        sample: Sequence[Sequence[str]],
        chosen: Mapping[str, Sequence[str]],
    ) -> None:
        self.columns, self.chosen = columns, chosen
        self.values = {name: [row[at].strip() for row in sample] for at, name in enumerate(columns)}
        self.usable = [column for column in columns if any(self.values[column]) or not sample]

    def pick(self, field: str, *names: str) -> list[str]:
        found = find_column(self.usable, names)
        return list(self.chosen.get(field, [found] if found else []))

    def reviews(self) -> ColumnMap:
        region = self.pick("region", *_REGIONS)
        text = self.chosen.get("text", _guess_text(self.usable) or _guess_text(self.columns))
        # A name alone would make one hotel of a whole chain.
        address = region + self.pick("address", *_ADDRESSES)
        return self._identity(_REVIEW_IDS, address) | {"text": list(text), "region": region}

    def qa_pairs(self) -> ColumnMap:
        question = self.pick("question", *_QUESTIONS)
        return self._identity(_PAIR_IDS, [], question) | {
            "question": question,
            "answer": self.pick("answer", *_ANSWERS, *(["text", "body"] if question else [])),
            "category": self.pick("category", *_CATEGORIES),
            "question_id": self.pick("question_id", *_QUESTION_IDS),
            "question_type": self.pick("question_type", "question type"),
        }

    def _identity(
        self, id_names: Sequence[str], beside_name: list[str], question: Sequence[str] = ()
    ) -> ColumnMap:
        """Find the entity, its name, and the row's own id."""
        values = self.values
        name = self.pick("name", *_NAMES, *_KINDS[1:], "name")
        entity = self.pick("entity", *_ENTITY_IDS, "entity")
        is_bare = "name" not in self.chosen and [plain(column) for column in name] == ["name"]
        if not entity and (is_bare or not name):
            entity = self.pick("entity", *_URLS)
            if entity and name and _is_finer(values[entity[0]], values[name[0]]):
                entity = []  # each review has an address of its own
        if entity and is_bare and _varies_within(values[entity[0]], values[name[0]]):
            name = []  # it is the writer's
        own_id = self.pick("id", *id_names)
        if bare_id := find_column(self.usable, ["id"]):
            ids = values[bare_id]
            is_questions = question and _stands_for(ids, values[question[0]])
            if name and _stands_for(ids, values[name[0]]) and not is_questions:
                entity = entity or self.pick("entity", bare_id)
            elif bare_id not in entity:
                own_id = own_id or self.pick("id", bare_id)
        if not entity and name and "entity" not in self.chosen:
            entity = list(dict.fromkeys(name + beside_name))
        return {"entity": entity, "id": own_id, "name": name}


def _varies_within(ids: Sequence[str], names: Sequence[str]) -> bool:
    return len(set(zip(ids, names, strict=True))) > 1.2 * len(set(ids))


def _is_finer(urls: Sequence[str], names: Sequence[str]) -> bool:
    return _varies_within(names, urls) and not _varies_within(urls, names)


def _stands_for(ids: Sequence[str], names: Sequence[str]) -> bool:
    """Say whether a column called just `id` repeats, always with the same name beside it."""
    distinct = len(set(ids))
    return (
        all(ids) and 2 * distinct <= len(ids) and distinct == len(set(zip(ids, names, strict=True)))
    )


def _guess_text(columns: Sequence[str]) -> list[str]:
    if whole := find_column(columns, _TEXTS):
        return [whole]
    return [found for names in (_PROS, _CONS) if (found := find_column(columns, names))]


def resolve(
    kind: Kind, name: str, columns: Sequence[str], chosen: Mapping[str, Sequence[str]]
) -> ColumnMap:
    """Turn the column names that someone typed into the table's own."""
    resolved: ColumnMap = {}
    for field, typed in chosen.items():
        if field not in kind.fields:
            raise InputError(f"There is no field {field!r}. The fields are: {listed(kind.fields)}.")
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


def described(mapping: Mapping[str, Sequence[str]]) -> str:
    return ", ".join(f"{f} = {' + '.join(names) or 'no column'}" for f, names in mapping.items())


def missing_fields(kind: Kind, mapping: ColumnMap) -> list[str]:
    return [field for field in kind.required if not mapping[field]]


def mistaken_kind(kind: Kind, columns: Sequence[str]) -> str:
    """Say so if the columns are those of another workflow's table, or return nothing."""
    for other in KINDS.values():
        lacking = missing_fields(other, column_map(other, columns, [], {}))
        if other is not kind and set(lacking) <= {"entity"}:
            return f"It looks like a table of {other.where_it_belongs}."
    return ""
