"""The slow half of an import, which needs no database: read, split into sentences, set aside."""

import hashlib
import pickle
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import IO, Any

import orjson

from annotation.workflows.base import Words
from modeling.errors import InputError
from modeling.examples import Example, Passage
from modeling.formats import limits
from modeling.formats.datasets import each_once
from modeling.formats.records import (
    Finished,
    Mapped,
    Note,
    Record,
    Release,
    Review,
    Skipped,
    Subject,
)
from modeling.progress import Progress
from modeling.text import count_words, sentence_spans

BATCH_ROWS = 1_000
MAX_NOTES = 100
DOCUMENT_COLUMNS = (
    "digest, key, text, question, question_id, question_type, word_count, sentence_spans"
)


def digest_of(passage: Passage) -> str:
    parts = [passage.id, passage.text]
    if any(asked := [passage.question, passage.question_id, passage.question_type]):
        parts += asked
    return hashlib.blake2b("\0".join(parts).encode(), digest_size=16).hexdigest()


def with_digests(finished: Finished) -> Finished:
    """Replace each passage's texts by their digest, which finds its document."""
    sources = tuple(
        replace(s, passages=tuple(replace(p, text=digest_of(p), question="") for p in s.passages))
        for s in finished.example.sources
    )
    return replace(finished, example=replace(finished.example, sources=sources))


class Spool:
    """Rows kept in a temporary file, and read back in batches."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._batch: list[tuple[Any, ...]] = []
        self._written = 0

    def __len__(self) -> int:
        return self._written * BATCH_ROWS + len(self._batch)

    def add(self, *row: Any) -> None:
        self._batch.append(row)
        if len(self._batch) == BATCH_ROWS:
            pickle.dump(self._batch, self._file)
            self._batch = []
            self._written += 1

    def batches(self) -> Iterator[list[tuple[Any, ...]]]:
        self._file.seek(0)
        for _ in range(self._written):
            yield pickle.load(self._file)
        if self._batch:
            yield self._batch


class Staged:
    """All that an import will write. Only entities and finished items are held in memory."""

    def __init__(self, documents: Spool, skipped: Spool, words: Words) -> None:
        self.words = words
        self.documents = documents  # (place, entity key, *DOCUMENT_COLUMNS)
        self.skipped = skipped  # (place, reason, review as JSON or None)
        self.subjects: dict[str, Subject] = {}
        self.finished: list[Finished] = []  # each passage's text is replaced by its digest
        self.release = Release()
        self.tables: dict[str, Mapped] = {}  # the first of each layout
        self.has_review_ids = False
        self.notes: list[str] = []
        self._unlisted_notes = 0
        self._damaged = 0
        self._in_two_regions: set[str] = set()

    def add(self, record: Record) -> None:
        if isinstance(record, Review):
            self._add_subject(record.subject)
            self.has_review_ids |= bool(record.id and not record.question)
            self._add_document(record.place, record.subject.id, record.as_passage())
        elif isinstance(record, Skipped):
            kept = record.review
            review = kept and orjson.dumps([kept.subject.id, kept.id, kept.text]).decode()
            self.skipped.add(record.place, record.reason, review)
        elif isinstance(record, Note):
            self._add_note(record.text)
        elif isinstance(record, Mapped):
            self.tables.setdefault(record.layout, record)
        elif isinstance(record, Release):
            self.release.add(record)
        elif record.has_text:
            self._add_sources(record.example)
            self.finished.append(with_digests(record))
        else:
            self.finished.append(record)

    def _add_subject(self, new: Subject) -> None:
        old = self.subjects.setdefault(new.id, new)
        if old != new:
            self.subjects[new.id] = old.completed_by(new)
            if old.region and new.region and old.region != new.region and not new.region_code:
                self._in_two_regions.add(new.id)

    def _add_document(self, place: str, entity: str, passage: Passage) -> None:
        text, asked = passage.text, (passage.question, passage.question_id, passage.question_type)
        spans = orjson.dumps(sentence_spans(text)).decode()
        self.documents.add(
            place, entity, digest_of(passage), passage.id, text, *asked, count_words(text), spans
        )
        self._damaged += "\N{REPLACEMENT CHARACTER}" in text + passage.question

    def _add_sources(self, example: Example) -> None:
        for source in example.sources:
            self._add_subject(Subject(source.id, source.name, source.region))
            for passage in source.passages:
                # With no place: a passage that the project already has is not a skipped row.
                self._add_document("", source.id, passage)

    def _add_note(self, text: str) -> None:
        if len(self.notes) < MAX_NOTES:
            self.notes.append(text)
        else:
            self._unlisted_notes += 1

    def close(self) -> None:
        self.finished = each_once(self.finished)
        if self._unlisted_notes:
            self.notes.append(f"There are {self._unlisted_notes:,} more notes like these.")
        if unsplit := [finished for finished in self.finished if not finished.example.split]:
            self.notes.append(
                f"Finished {self.words.item}s with no split: {len(unsplit):,}, the first at "
                f"{unsplit[0].place}. They are placed at random, for good. To choose their split, "
                "name their file train, dev or test and import it into a new project."
            )
        if self._damaged:
            self.notes.append(
                f"Texts with damaged characters, shown as \N{REPLACEMENT CHARACTER}: "
                f"{self._damaged:,}."
            )
        if self._in_two_regions:
            entities, group = self.words.entities, self.words.group
            self.notes.append(
                f"{entities.capitalize()} whose rows name more than one {group}: "
                f"{len(self._in_two_regions):,}, such as {min(self._in_two_regions)}. Each keeps "
                f"its first. If they are different {entities}, import again with the {group} as "
                "part of the entity."
            )
        if (self.release.splits or self.release.pairs) and not self.release.summaries:
            raise InputError("A part of CoQASum's release is missing. Add its prod_summary.json.")
        if not self.documents and not self.finished and not self.release.summaries:
            raise InputError(f"There is nothing to import. {self._why_empty()}")

    def _why_empty(self) -> str:
        if not self.skipped:
            return " ".join(self.notes[:3]) or "No file with a row in it was found."
        place, reason, _ = next(self.skipped.batches())[0]
        return f"Every row was skipped ({len(self.skipped):,}), the first at {place}. {reason}."


def _check_room(rows: int) -> None:
    if rows >= limits.MAX_ROWS:
        raise InputError(f"One import takes {limits.MAX_ROWS:,} rows. Import in parts.")


@contextmanager
def stage(records: Iterable[Record], words: Words, progress: Progress) -> Iterator[Staged]:
    with tempfile.TemporaryFile() as documents, tempfile.TemporaryFile() as skipped:
        staged = Staged(Spool(documents), Spool(skipped), words)
        count = 0
        for record in records:
            if not isinstance(record, Note | Mapped):
                if count % BATCH_ROWS == 0:
                    _check_room(count)
                    progress(count, None, "Reading rows")
                count += 1
            staged.add(record)
        staged.close()
        yield staged
