"""What a run's page says of how the run was made."""

from dataclasses import dataclass
from itertools import groupby

from benchmark import allowed_models
from benchmark.models import Checkpoint, Run
from benchmark.pace import in_words
from modeling.training.record import Record
from modeling.training.watching import Trial


@dataclass(frozen=True)
class Cut:
    """How much input did not fit the model."""

    examples: int
    examples_cut: int
    tokens_cut: int
    worst: str = ""  # the id of the example that lost most


@dataclass(frozen=True)
class Facts:
    record: Record | None
    cut_in_decoding: Cut | None
    has_picks: bool
    decoded_with: dict[str, str]

    @property
    def libraries(self) -> list[tuple[str, dict[str, str]]]:
        trained_with = self.record.libraries if self.record else {}
        if trained_with and self.decoded_with and trained_with != self.decoded_with:
            return [("Trained with", trained_with), ("Decoded with", self.decoded_with)]
        return [("Libraries", known)] if (known := trained_with or self.decoded_with) else []

    @property
    def cut_in_training(self) -> Cut | None:
        found = self.record and self.record.findings
        return Cut(found.examples, found.examples_cut, found.tokens_cut) if found else None

    @property
    def training_time(self) -> str:
        return in_words(self.record.findings.seconds) if self.record else ""

    @property
    def notes(self) -> list[str]:
        notes = self.record.findings.notes if self.record else []
        return list(map(allowed_models.without_paths, notes))

    @property
    def trials(self) -> list[tuple[str, list[Trial]]]:
        trials = self.record.findings.trials if self.record else []
        return [(setting, [*own]) for setting, own in groupby(trials, lambda t: t.setting)]


def describe(run: Run, checkpoint: Checkpoint | None) -> Facts:
    return Facts(
        record=checkpoint.read_record() if checkpoint and checkpoint.record else None,
        cut_in_decoding=_cut_in_decoding(run),
        has_picks=run.outputs.filter(notes__has_key="seed_chances").exists(),
        decoded_with=run.libraries,
    )


def _cut_in_decoding(run: Run) -> Cut | None:
    rows = run.outputs.order_by("entry").values_list("entry__key", "notes__tokens_cut")
    if not (run.is_neural and (lost := {key: tokens or 0 for key, tokens in rows})):
        return None
    cut = [tokens for tokens in lost.values() if tokens]
    return Cut(len(lost), len(cut), sum(cut), max(lost, key=lost.__getitem__) if cut else "")
