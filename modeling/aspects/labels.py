"""Reading a table of labelled sentences."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import IO

from modeling.aspects.definitions import Label, comparable, tidy
from modeling.errors import InputError
from modeling.formats.names import listed
from modeling.formats.tables import read_columns

SENTENCE_COLUMNS = ("sentence", "sentences", "text")
ASPECT_COLUMNS = ("aspect", "aspects", "label", "category")
MOST_ROWS = 100_000
LONGEST_SENTENCE = 2_000
_UNKNOWN_SHOWN = 5


@dataclass(frozen=True)
class LabelTable:
    labels: list[Label]
    skipped: list[tuple[str, str]]  # place and reason


def read_labels(name: str, stream: IO[bytes], aspects: Sequence[str]) -> LabelTable:
    """Read labels for these aspects, in any letter case. Another aspect fails the whole file."""
    known = {comparable(aspect): aspect for aspect in aspects}
    labels: dict[str, Label] = {}
    skipped = []
    unknown: dict[str, str] = {}
    for place, sentence, given in _rows(name, stream):
        aspect = known.get(comparable(given), "")
        if given and not aspect:
            unknown.setdefault(given, place)
        elif reason := _fault(sentence, aspect, labels.get(comparable(sentence))):
            skipped.append((place, reason))
        else:
            labels[comparable(sentence)] = Label(sentence, aspect)
    if unknown:
        raise InputError(_name_unknown(unknown, aspects))
    if not labels:
        first = f" {skipped[0][0]}: {skipped[0][1]}" if skipped else ""
        raise InputError(f"{name} holds no labelled sentence.{first}")
    return LabelTable(list(labels.values()), skipped)


def _rows(name: str, stream: IO[bytes]) -> Iterator[tuple[str, str, str]]:
    wanted = {"sentence": SENTENCE_COLUMNS, "aspect": ASPECT_COLUMNS}
    for count, (place, row) in enumerate(read_columns(name, stream, wanted), 1):
        if count > MOST_ROWS:
            raise InputError(f"{name} has more than {MOST_ROWS:,} rows. Give a sample of them.")
        yield place, tidy(row["sentence"]), tidy(row["aspect"])


def _fault(sentence: str, aspect: str, earlier: Label | None) -> str:
    if not sentence:
        return "It has no sentence."
    if not aspect:
        return "It has no aspect."
    if len(sentence) > LONGEST_SENTENCE:
        return f"Its sentence is longer than {LONGEST_SENTENCE:,} characters."
    if earlier and earlier.aspect != aspect:
        return f"An earlier row puts this sentence under “{earlier.aspect}”."
    return "It repeats an earlier row." if earlier else ""


def _name_unknown(first_places: dict[str, str], aspects: Iterable[str]) -> str:
    shown = list(first_places.items())[:_UNKNOWN_SHOWN]
    faults = [f"{place}: there is no aspect “{given[:60]}”." for given, place in shown]
    if more := len(first_places) - len(shown):
        faults.append(f"Other unknown aspects: {more:,}.")
    return (
        f"{' '.join(faults)} The aspects are: {listed(list(aspects))}. "
        "Correct the file, or define the missing aspects first."
    )
