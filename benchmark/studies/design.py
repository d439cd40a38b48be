"""What a study asks, of whom, and about which summaries."""

from dataclasses import asdict, dataclass, field
from typing import Any

from django.db import models


class Method(models.TextChoices):
    """Each is also the name of its task type."""

    BEST_WORST = "best_worst", "Best-Worst Scaling"
    OVERLAP = "content_overlap", "Content overlap"
    SUPPORT = "content_support", "Content support"
    RATINGS = "ratings", "Ratings"


# Each criterion with the question that judges read.
BEST_WORST_CRITERIA = {
    "Informativeness": "How much useful information does it give?",
    "Coherence": "Is it well organised and easy to read?",
    "Conciseness": "Does it avoid needless and repeated content?",
}
RATING_CRITERIA = {
    "Coherence": BEST_WORST_CRITERIA["Coherence"],
    "Informativeness": BEST_WORST_CRITERIA["Informativeness"],
    "Non-redundancy": "Does it say each thing only once?",
}


@dataclass(frozen=True)
class Design:
    methods: list[str]
    split: str = ""  # empty for all of them
    examples: int = 30  # a seeded sample, at most
    judges: int = 3  # for each task
    per_screen: int = 4  # the most summaries that Best-Worst Scaling shows at once
    criteria: dict[str, str] = field(default_factory=lambda: dict(BEST_WORST_CRITERIA))
    seed: int = 0

    def stored(self) -> dict[str, Any]:
        """Criteria go as a list, because PostgreSQL does not keep the order of an object's keys."""
        return asdict(self) | {"criteria": list(self.criteria.items())}

    @classmethod
    def load(cls, stored: dict[str, Any]) -> "Design":
        fields: dict[str, Any] = stored | {"criteria": dict(stored["criteria"])}
        return cls(**fields)
