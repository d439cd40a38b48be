"""Placing a system's outputs on a dataset's examples, and naming each one that does not fit."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from modeling.errors import InputError
from modeling.examples import SPLITS, Example
from modeling.formats import shifts
from modeling.formats.names import plain
from modeling.formats.outputs import OutputRow
from modeling.parts import parts_of


class Fault(StrEnum):
    MISSING = "missing"
    EXTRA = "extra"
    DUPLICATED = "duplicated"
    MISALIGNED = "misaligned"
    SHIFTED = "out of order"
    EMPTY = "empty"
    COPIED = "copied"


@dataclass(frozen=True, slots=True, eq=False)
class Slot:
    """A summary that an example calls for."""

    position: int
    id: str
    split: str
    part: str
    kind: str
    references: tuple[str, ...]

    def __str__(self) -> str:
        return self.id if self.part == "summary" else f"{self.id}, part {self.part}"


@dataclass
class Match:
    summaries: dict[int, dict[str, str]] = field(default_factory=dict)  # by position, then part
    expected: int = 0  # examples in the splits that it covers
    splits: list[str] = field(default_factory=list)
    kinds: list[str] = field(default_factory=list)
    ways: set[str] = field(default_factory=set)  # of "id", "reference text" and "order"
    elsewhere: int = 0  # outputs for another split than the chosen one
    faults: dict[Fault, list[str]] = field(default_factory=lambda: defaultdict(list))


class _Misfit(Exception):
    def __init__(self, fault: Fault, reason: str) -> None:
        self.fault, self.reason = fault, reason


class Matcher:
    def __init__(self, examples: Iterable[Example]) -> None:
        self._slots = [
            Slot(position, e.id, e.split, part.key, part.kind, e.references[part.key])
            for position, e in enumerate(examples)
            for part in sorted(parts_of(e.sources), key=lambda part: part.key)
        ]
        self._by_id: dict[str, list[Slot]] = defaultdict(list)
        # Texts are compared by their letters and digits, since tokenizers move the rest.
        self._by_reference: dict[str, set[Slot]] = defaultdict(set)
        for slot in self._slots:
            self._by_id[slot.id].append(slot)
            for text in slot.references:
                self._by_reference[plain(text)].add(slot)

    def order(self, split: str) -> list[Slot]:
        """Return what each line of a file with no ids and no references must summarize."""
        return [slot for slot in self._slots if slot.split == split]

    def match(self, rows: Sequence[OutputRow], split: str = "") -> Match:
        """With no `split`, an output is expected for every example of each split that has one."""
        match = Match()
        if any(row.id or row.references for row in rows):
            placed = self._by_content(rows, match)
        else:
            placed = self._by_order(rows, split)
            match.ways.add("order")
        inside = [(row, slot) for row, slot in placed if split in ("", slot.split)]
        match.elsewhere = len(placed) - len(inside)
        once = _each_once(inside, match)
        self._gather(once, [slot for _, slot in inside], match)
        copied = [row for slot, row in once.items() if row.text in map(str.strip, slot.references)]
        if 2 * len(copied) > len(once):  # The column of references was taken for the outputs.
            match.faults[Fault.COPIED] = [f"{row.place}: it is a reference." for row in copied]
        lines = [shifts.Line(row.place, row.text, slot.references) for slot, row in once.items()]
        if doubts := shifts.doubts(lines, by_order="order" in match.ways):
            match.faults[Fault.SHIFTED] = doubts
        return match

    def _by_content(self, rows: Iterable[OutputRow], match: Match) -> list[tuple[OutputRow, Slot]]:
        placed = []
        for row in rows:
            is_known = row.id in self._by_id
            try:
                placed.append((row, self._with_id(row) if is_known else self._with_text(row)))
                match.ways.add("id" if is_known else "reference text")
            except _Misfit as misfit:
                match.faults[misfit.fault].append(f"{row.place}: {misfit.reason}.")
        return placed

    def _with_id(self, row: OutputRow) -> Slot:
        slots = [slot for slot in self._by_id[row.id] if row.part in ("", slot.part)]
        if not slots:
            raise _Misfit(Fault.MISALIGNED, f"{row.id} is no pair, so it has no part {row.part}")
        if row.references:
            holders = self._holders(row)
            if not (slots := [slot for slot in slots if slot in holders]):
                whose = f"those of {_first(holders)}" if holders else "not the dataset's"
                raise _Misfit(
                    Fault.MISALIGNED, f"its id is {row.id}, but its references are {whose}"
                )
        if len(slots) > 1:
            raise _Misfit(Fault.MISALIGNED, f"{row.id} is a pair, so give a part: a, b or common")
        return slots[0]

    def _with_text(self, row: OutputRow) -> Slot:
        holders = self._holders(row)
        if not holders:
            clues = [f"the id {row.id}"] * bool(row.id) + ["its references"] * bool(row.references)
            reason = (
                f"no example has {' or '.join(clues)}" if clues else "it has no id or reference"
            )
            raise _Misfit(Fault.EXTRA, reason)
        slot = _first(holders)
        if len(holders) > 1:
            raise _Misfit(
                Fault.MISALIGNED, f"{slot} and others share its references, so give an id"
            )
        # A pair may be written the other way round, so "a" can be the dataset's "b".
        if row.part and (row.part == "common") != (slot.part == "common"):
            raise _Misfit(
                Fault.MISALIGNED, f"it is a part {row.part} with the references of {slot}"
            )
        return slot

    def _holders(self, row: OutputRow) -> set[Slot]:
        """Return the slots that have all of a row's references. A row may give only some."""
        found = sorted((self._by_reference.get(plain(t), set()) for t in row.references), key=len)
        return found[0].intersection(*found[1:]) if len(found) > 1 else next(iter(found), set())

    def _by_order(self, rows: Sequence[OutputRow], split: str) -> list[tuple[OutputRow, Slot]]:
        parts = {row.part for row in rows} - {""}
        orders = {
            name: slots
            for name in SPLITS
            if (slots := [slot for slot in self.order(name) if not parts or slot.part in parts])
        }
        split = split or (next(iter(orders)) if len(orders) == 1 else "")
        own = [row for row in rows if row.split in ("", split) or not split]
        if len(own) != len(orders.get(split, ())) or not own:
            needs = ", ".join(f"{name} needs {len(slots):,}" for name, slots in orders.items())
            raise InputError(
                f"{rows[0].file} has no ids or references, so only its order can place its "
                f"{len(own):,} outputs. That needs a chosen split with exactly as many: {needs}."
            )
        if not parts:
            return list(zip(own, orders[split], strict=True))
        own.sort(key=lambda row: row.part)
        placed = list(zip(own, sorted(orders[split], key=lambda slot: slot.part), strict=True))
        if any(row.part != slot.part for row, slot in placed):
            raise InputError(f"{rows[0].file} has no ids, and not as many outputs for each part.")
        return placed

    def _gather(self, once: dict[Slot, OutputRow], named: list[Slot], match: Match) -> None:
        """Keep the examples that have all of their summaries, of the kinds that were given."""
        splits, kinds = {slot.split for slot in named}, {slot.kind for slot in named}
        match.splits, match.kinds = [s for s in SPLITS if s in splits], sorted(kinds, reverse=True)
        wanted = [slot for slot in self._slots if slot.split in splits and slot.kind in kinds]
        match.expected = len({slot.position for slot in wanted})
        lacking = {slot.position for slot in wanted if slot not in once}
        for slot in wanted:
            if slot not in once:
                match.faults[Fault.MISSING].append(f"{slot} ({slot.split})")
            elif slot.position not in lacking:
                row = once[slot]
                match.summaries.setdefault(slot.position, {})[slot.part] = row.text
                if not row.text and slot.references:
                    match.faults[Fault.EMPTY].append(f"{row.place}: for {slot}.")


def _first(slots: Iterable[Slot]) -> Slot:
    return min(slots, key=lambda slot: (slot.position, slot.part))


def _each_once(placed: Iterable[tuple[OutputRow, Slot]], match: Match) -> dict[Slot, OutputRow]:
    """Copies count once. Of two different outputs for one slot, neither is trusted."""
    once: dict[Slot, OutputRow] = {}
    disputed = set()
    for row, slot in placed:
        if row.passed_over:
            reason = (
                f"{row.passed_over}: {slot} is listed again with another text. The first counts."
            )
            match.faults[Fault.DUPLICATED].append(reason)
        if (earlier := once.setdefault(slot, row)) is not row:
            outcome = "It is the same." if earlier.text == row.text else "Neither is kept."
            reason = f"{row.place}: {slot} has an output at {earlier.place} too. {outcome}"
            match.faults[Fault.DUPLICATED].append(reason)
            if earlier.text != row.text:
                disputed.add(slot)
    return {slot: row for slot, row in once.items() if slot not in disputed}
