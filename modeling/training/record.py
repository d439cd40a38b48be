"""A checkpoint's `checkpoint.json`. The web process reads it, so it imports no torch or numpy."""

from importlib.metadata import version
from platform import python_version
from typing import Any, Literal

from pydantic import BaseModel, Field

from modeling.training.watching import Findings

RECORD_FILE = "checkpoint.json"
_LIBRARIES = ("sumbench", "torch", "transformers", "accelerate", "tokenizers", "safetensors")


class Plan(BaseModel):
    """What a training was asked to do. Only the same plan resumes it."""

    format: Literal[1] = 1
    system: str
    asked: dict[str, Any] = {}  # the settings, before training filled in the open ones
    dataset_hash: str = ""
    corpus_hash: str = ""  # of what was left of the corpus; empty if none was read

    def differences(self, new: "Plan") -> list[str]:
        """Say what this plan has that the new one does not."""
        if self.system != new.system:
            return [f"the system {self.system}, not {new.system}"]
        found = [
            f"{name} {shown(self.asked.get(name))}, not {shown(new.asked.get(name))}"
            for name in self.asked | new.asked
            if self.asked.get(name) != new.asked.get(name)
        ]
        if self.dataset_hash != new.dataset_hash:
            found.append("other train or dev examples")
        if self.corpus_hash != new.corpus_hash:
            found.append("another corpus" if self.corpus_hash else "no corpus")
        return found


class TrainedOn(BaseModel):
    """The ids of the entities whose text shaped the weights."""

    train: list[str] = []
    corpus: list[str] = []
    # Their texts' fingerprints. They can run to megabytes, so they have a file of their own.
    fingerprints: bytes = Field(default=b"", exclude=True, repr=False)


class Record(Plan):
    settings: dict[str, Any] = {}  # filled in
    seed: int = 0
    kinds: list[str] = []  # of summary that it learnt
    sizes: dict[str, int] = {}  # the examples in train and in dev
    libraries: dict[str, str] = {}
    trained_on: TrainedOn = TrainedOn()
    findings: Findings = Field(default_factory=Findings)


def library_versions() -> dict[str, str]:
    return {"python": python_version(), **{name: version(name) for name in _LIBRARIES}}


def shown(setting: Any) -> str:
    return "unset" if setting is None else str(setting)
