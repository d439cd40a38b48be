from datetime import date

import pytest

from modeling.dataset_statistics import describe
from modeling.examples import SPLITS
from modeling.exports.release import Release
from tests.modeling.pairs import pair, source


@pytest.fixture
def release():
    """Return a maker of releases with no dev split, and no common reference in train."""
    examples = [
        pair(source("007", "Café 🙂\u2028Good."), source("8", "Loud."), "train", a=["Nice café."]),
        pair(source("x", "Warm."), source("y", "Cold.", "Far."), b=["Cold."], common=["Fine."]),
    ]

    def make(examples=examples, **changes):
        fields = {
            "name": "Hotels",
            "number": 1,
            "digest": "ab" * 32,
            "frozen_on": date(2026, 1, 2),
            "examples": lambda split: [e for e in examples if e.split == split],
            "sizes": {split: sum(e.split == split for e in examples) for split in SPLITS},
            "statistics": describe(examples),
            "empty_references": 3,
            "imported": 0,
            "is_model_written": False,
            "audit": ["No <b>leak</b>."],
        }
        return Release(**fields | changes)

    return make
