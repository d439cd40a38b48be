"""Training a run's system, with its curve and its folder kept where any worker can take them up."""

import shutil
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any

from django.db import transaction
from django.utils import timezone

from benchmark import snapshots
from benchmark.checkpoints import corpus, storage
from benchmark.models import Checkpoint, Run
from modeling.errors import InputError
from modeling.progress import Progress
from modeling.summarizers import checkpoints
from modeling.summarizers.learner import Learner
from modeling.training.record import Record
from modeling.training.watching import Point, Watcher

Log = Callable[[str], None]

_PLOTS = "trade-off.*"


def train(run: Run, learner: Learner, folder: Path, progress: Progress, log: Log) -> Record:
    """Train in an empty local folder, from where any earlier attempt stopped."""
    progress(0, None, "Preparing to train")  # An attempt that was taken for dead stops here.
    attempt = _Attempt(_take_over(run), folder)
    storage.sweep(run.version.project_id)
    attempt.restore(log)
    record = checkpoints.train(
        learner,
        list(snapshots.examples(run.version)),
        folder,
        corpus=partial(corpus.read, attempt.pin_corpus()) if learner.reads_corpus else None,
        dataset_hash=run.version.digest,
        watcher=Watcher(progress, attempt.draw, attempt.save, log),
    )
    attempt.finish(record)
    return record


@transaction.atomic
def _take_over(run: Run) -> Checkpoint:
    project = run.version.project
    project.lock()
    rows = Checkpoint.objects.select_for_update()
    checkpoint, _ = rows.get_or_create(run=run, project=project, system=run.system)
    if checkpoint.is_usable:
        raise InputError("Another worker has just trained this run.")
    checkpoint.attempt += 1
    checkpoint.finished_at = checkpoint.pruned_at = checkpoint.record = None
    checkpoint.trade_off_svg = checkpoint.trade_off_pdf = None
    checkpoint.save()
    return checkpoint


@dataclass
class _Attempt:
    checkpoint: Checkpoint
    folder: Path

    def restore(self, log: Log) -> None:
        if self.checkpoint.files:
            try:
                storage.fetch(self.checkpoint, self.folder)
                log(f"Resuming from the state saved at {self.checkpoint.saved_at:%H:%M:%S}.")
                return
            except storage.Damaged as error:
                log(f"{error} Training starts from the beginning.")
                shutil.rmtree(self.folder)
                self.folder.mkdir()
        self._switch({}, history=[], corpus=None)

    def pin_corpus(self) -> corpus.Pinned:
        pinned = self.checkpoint.corpus or corpus.pin(self.checkpoint.project)
        self._write(corpus=pinned)
        return pinned

    def draw(self, history: list[Point]) -> None:
        self._write(history=[asdict(point) for point in history])

    def save(self, **fields: Any) -> None:
        files = storage.upload(self.checkpoint, self.folder)
        self._switch(files, saved_at=timezone.now(), **fields)

    def finish(self, record: Record) -> None:
        self.draw(record.findings.history)
        # The model card's plot is copied to the row, to outlast the files.
        plots = {f"trade_off_{p.suffix[1:]}": p.read_bytes() for p in self.folder.glob(_PLOTS)}
        ended = {"record": record.model_dump(mode="json"), "finished_at": timezone.now()}
        self.save(corpus=None, **ended, **plots)

    def _switch(self, files: storage.Files, **fields: Any) -> None:
        replaced = self.checkpoint.files
        self._write(files=files, **fields)
        storage.delete_replaced(replaced, files)

    def _write(self, **fields: Any) -> None:
        own = Checkpoint.objects.filter(pk=self.checkpoint.pk, attempt=self.checkpoint.attempt)
        if not own.update(**fields):
            storage.sweep(self.checkpoint.project_id)
            raise InputError("This run was removed, or another worker has taken it over.")
        for name, value in fields.items():
            setattr(self.checkpoint, name, value)
