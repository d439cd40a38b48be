"""CoQASum's release, which has no QA text: it knows Amazon QA's products and pairs by hashes."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from modeling.errors import InputError
from modeling.examples import Example, Origin, Passage, Rewrite, Source
from modeling.formats import coqasum, fields
from modeling.formats.kinds import QA_PAIRS
from modeling.formats.objects import Objects
from modeling.formats.records import Finished, Release

KIND = QA_PAIRS

_HASH = re.compile(r"[0-9a-f]{32}")


def matches(first: dict[str, Any]) -> bool:
    lists = first.values() if _is_by_split(first) else [list(first)]
    keys = [rows[0] for rows in lists if rows]
    return bool(keys) and all(isinstance(key, str) and _HASH.fullmatch(key) for key in keys)


def _is_by_split(found: dict[str, Any]) -> bool:
    return all(fields.split_named(k) and isinstance(v, list) for k, v in found.items())


def read(objects: Objects) -> Iterator[Release]:
    """Tell the three files apart by what they hold, since their names may have been changed."""
    for place, found in objects.all:
        if _is_by_split(found):
            yield Release(splits=_splits(place, found))
        elif isinstance(next(iter(found.values())), list):
            yield Release(place, {key: fields.summaries(place, found, key) for key in found})
        else:
            yield Release(pairs={key: _seed(f"{place}, {key[:32]}", found[key]) for key in found})


def _splits(place: str, found: dict[str, Any]) -> dict[str, str]:
    splits: dict[str, str] = {}
    for name in found:
        split = fields.split_called(place, name)
        for key in fields.texts(place, found, name):
            if splits.setdefault(key, split) != split:
                raise InputError(f"{place}: {key} is in both {splits[key]} and {split}.")
    return splits


def _seed(place: str, value: Any) -> tuple[Rewrite, ...] | None:
    if value == "":
        return None
    if not isinstance(value, dict) or "annotation" not in value:
        raise InputError(f'{place}: expected "" or an object with the key annotation.')
    return coqasum.rewrites(place, value["annotation"])


def has_product(release: Release, asin: str, category: str) -> bool:
    return _hash(asin, _as_in_file_names(category)) in release.summaries


def join(release: Release, products: Iterable[Source]) -> tuple[list[Finished], list[str]]:
    """Return the released products among these, and notes on how complete they are."""
    by_hash = {_hash(p.id, _as_in_file_names(p.region)): p for p in products}
    joined = []
    for key, summaries in release.summaries.items():
        if (product := by_hash.get(key)) and (passages := _named_pairs(release, product)):
            example = Example(
                (replace(product, passages=passages),),
                {"summary": summaries},
                release.splits.get(key, ""),
                coqasum.raw_summary(passages),
            )
            joined.append(Finished(f"{release.place}, {key}", example, is_joined=True))
    if not joined:
        raise InputError(
            f"{release.place}: CoQASum's release has no QA text, and none of its "
            f"{len(release.summaries):,} products was found. Give Amazon's QA_<category>.json.gz "
            "files with it, or import them first. They must keep their names."
        )
    return joined, list(_notes(release, joined))


def _named_pairs(release: Release, product: Source) -> tuple[Passage, ...]:
    if not release.pairs:
        return product.passages
    category = _as_in_file_names(product.region)
    named, seen = [], set()
    for passage in product.passages:
        key = _hash(product.id, category, passage.question, passage.text)
        if key not in release.pairs:
            continue
        # Two people's identical answers share a hash, and only one of them was the seed.
        rewrites = release.pairs[key] if key not in seen else None
        seen.add(key)
        if rewrites is None:
            named.append(passage)
        else:
            named.append(replace(passage, origin=Origin.SEED, rewrites=rewrites))
    return tuple(named)


def _notes(release: Release, joined: Sequence[Finished]) -> Iterator[str]:
    if lacking := len(release.summaries) - len(joined):
        yield (
            f"Found {len(joined):,} of the release's {len(release.summaries):,} products. Not "
            f"found: {lacking:,}. Import the release again with more of Amazon QA to add them."
        )
    if not release.pairs:
        yield (
            "qa_annotate.json was not given, so each released product takes all its QA pairs, "
            "with no seeds or rewrites. CoQASum itself keeps only the pairs that a summary covers."
        )
    if unsplit := sum(not finished.example.split for finished in joined):
        yield f"Released products that no split_dicts.json gives a split: {unsplit:,}."


def _as_in_file_names(category: str) -> str:
    """Spell "home and kitchen" as the hashes do: Home_and_Kitchen."""
    words = category.lower().replace("_", " ").replace("&", " and ").split()
    return "_".join(word if word == "and" else word.capitalize() for word in words)


def _hash(*parts: str) -> str:
    return hashlib.md5("".join(parts).encode(), usedforsecurity=False).hexdigest()
