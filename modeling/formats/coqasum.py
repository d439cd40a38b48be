"""CoQASum's products with their QA pairs, as in qa_summary_filtered_val.json and our exports."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

from modeling.errors import InputError
from modeling.examples import Example, Origin, Passage, Rewrite, Source
from modeling.formats import fields
from modeling.formats.kinds import QA_PAIRS
from modeling.formats.names import id_from_text, listed, pair_id
from modeling.formats.objects import Objects, checked
from modeling.formats.records import Finished

KIND = QA_PAIRS

_TRUTHS = {"true": True, "1": True, "false": False, "0": False, "": False}


def matches(first: dict[str, Any]) -> bool:
    return "qa_pair" in first


def read(objects: Objects) -> Iterator[Finished]:
    file_split = fields.split_of_file(objects.file.path)
    for place, record in objects.all:
        yield Finished(place, _product(place, record, file_split))


def _product(place: str, record: dict[str, Any], file_split: str) -> Example:
    asin, name, category, split = (
        fields.label(place, record, key) for key in ("asin", "name", "category", "split")
    )
    if not asin.strip():
        raise InputError(f"{place}: asin is missing.")
    pairs = record.get("qa_pair")
    if not pairs or not isinstance(pairs, list):
        raise InputError(f"{place}: qa_pair must be a list of one or more QA pairs.")
    passages = tuple(_pair(*checked(f"{place}, pair {n}", p)) for n, p in enumerate(pairs, 1))
    is_given = "raw_summary" in record
    return Example(
        (Source(asin, name, category, passages),),
        {"summary": fields.summaries(place, record, "summary")},
        fields.split_called(place, split or file_split),
        fields.text(place, record, "raw_summary") if is_given else raw_summary(passages),
    )


def raw_summary(passages: Iterable[Passage]) -> str:
    """Join the chosen rewrites. A seed that the list repeats counts once."""
    chosen = (r.text for passage in passages for r in passage.rewrites if r.is_selected)
    return " ".join(dict.fromkeys(chosen))


def _pair(place: str, pair: dict[str, Any]) -> Passage:
    fields.require(place, pair, "question", "answer")
    question, answer = (fields.text(place, pair, key) for key in ("question", "answer"))
    has_ids = "qaid" in pair
    return Passage(
        id=fields.label(place, pair, "qaid") if has_ids else pair_id(question, answer),
        text=answer,
        question=question,
        question_id=fields.label(place, pair, "qid") if "qid" in pair else id_from_text(question),
        question_type=fields.label(place, pair, "questionType"),
        origin=_origin(place, pair),
        rewrites=rewrites(place, pair.get("annotation")),
    )


def _origin(place: str, pair: dict[str, Any]) -> Origin:
    if "origin" not in pair:
        # Parquet gives every pair every key, so there a non-seed has a null.
        return Origin.UNKNOWN if pair.get("annotation") is None else Origin.SEED
    try:
        return Origin(fields.label(place, pair, "origin"))
    except ValueError:
        known = listed([origin for origin in Origin if origin])
        raise InputError(f"{place}: origin must be empty or one of {known}.") from None


def rewrites(place: str, annotation: Any) -> tuple[Rewrite, ...]:
    """Read either form: `[{edit, ...}]`, or `{"rewrite": [{edit, ...}]}`."""
    if annotation and isinstance(annotation, dict):
        fields.require(f"{place}, annotation", annotation, "rewrite")
        annotation = annotation["rewrite"]
    if annotation and not isinstance(annotation, list):
        raise InputError(f"{place}: annotation must be a list of rewrites.")
    numbered = enumerate(annotation or [], 1)
    return tuple(_rewrite(*checked(f"{place}, rewrite {n}", found)) for n, found in numbered)


def _rewrite(place: str, found: dict[str, Any]) -> Rewrite:
    fields.require(place, found, "edit")
    is_selected = _TRUTHS.get(fields.label(place, found, "is_selected").lower())
    if is_selected is None:
        raise InputError(f"{place}: is_selected must be true or false.")
    author = fields.label(place, found, "wid")
    return Rewrite(fields.text(place, found, "edit"), _score(place, found), is_selected, author)


def _score(place: str, found: dict[str, Any]) -> float:
    key = "error score" if "error score" in found else "error_score"
    try:
        score = float(fields.label(place, found, key)) if key in found else 0.0
    except ValueError:
        score = math.nan
    if not math.isfinite(score):
        raise InputError(f"{place}: {key} must be a number.")
    return score
