from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Literal

from modeling.errors import InputError
from modeling.networks.additions import Addition
from modeling.summarizers.base import Lesson
from modeling.summarizers.led import Led
from modeling.summarizers.neural_settings import training
from modeling.summarizers.one_model import OneModelSettings

if TYPE_CHECKING:
    from modeling.training.losses import Objective


class DedupLedSettings(OneModelSettings):
    seed_weight: float = training(
        1.0, "Classifier's weight", "Of its loss, beside the summary's.", within=(0, 100)
    )
    attends_to: Literal["seeds", "all"] | None = training(
        None,
        "The decoder attends to",
        "all is the paper's model. seeds weights each pair by its chance of being a seed, "
        "which a short training cannot learn by itself.",
    )


class DedupLed(Led):
    name = "dedupled"
    title = "DedupLED"
    description = "LED that also learns which QA pairs are seeds, and so to pass over duplicates."
    settings_type = DedupLedSettings
    settings: DedupLedSettings
    presets = {
        "laptop": {**Led.presets["laptop"], "attends_to": "seeds"},
        "paper": {**Led.presets["paper"], "attends_to": "all"},
    }

    @property
    def additions(self) -> tuple[Addition, ...]:
        focus = [Addition.SEED_FOCUS] if self.settings.attends_to == "seeds" else []
        return Addition.SEED_HEAD, *focus

    def objective(self, lessons: Sequence[Lesson]) -> "Objective":
        labels = [is_seed for lesson in lessons for is_seed in lesson.seeds]
        if not any(labels):
            raise InputError("No QA pair of the train split is marked as a seed. Use led.")
        rarity = max(labels.count(False), 1) / labels.count(True)
        weight = self.settings.seed_weight
        return replace(super().objective(lessons), seed_weight=weight, seed_rarity=rarity)
