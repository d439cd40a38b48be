"""What can be run on a version. A form offers no more, and a run that asks more is refused."""

from itertools import islice

from benchmark import snapshots
from benchmark.checkpoints import corpus
from benchmark.models import Run, Version
from modeling.errors import InputError
from modeling.formats.names import listed
from modeling.qa.shuffling import shuffled
from modeling.summarizers import SYSTEMS, checkpoints, running
from modeling.summarizers.base import Summarizer
from modeling.summarizers.learner import Learner
from modeling.training.record import Record
from modeling.training.seen import Seen

_PRODUCTS_SAMPLED = 5


def systems_for(version: Version) -> dict[str, type[Summarizer]]:
    return {name: system for name, system in SYSTEMS.items() if version.kinds <= system.kinds}


def has_own_order(version: Version) -> bool:
    """Products annotated here are frozen shuffled, and so are those imported from an export."""
    if not version.of_products or version.imported < version.size:
        return False
    return any(
        [p.text for p in example.sources[0].passages]
        != [p.text for p in shuffled(example).sources[0].passages]
        for example in islice(snapshots.examples(version), _PRODUCTS_SAMPLED)
    )


def check_summarizing(version: Version, summarizer: Summarizer, split: str) -> None:
    if not version.has_sources:
        raise InputError(f"{version} has no sources, so a system has nothing to summarize.")
    running.check_kinds(summarizer, version.kinds)
    if not Run.splits_of(version, split):
        where = "dev or test" if split == Run.HELD_OUT else f"the split {split!r}"
        raise InputError(f"{version} has nothing in {where}.")
    if summarizer.keeps_order and not has_own_order(version):
        raise InputError(f"{version} holds its QA pairs shuffled, so it has no file order.")


def check_training(version: Version, learner: Learner, split: str) -> None:
    if not (version.sizes.get("train") or learner.reads_corpus):
        raise InputError(
            f"{version} has no train split, so {learner.title} has nothing to learn from. "
            "Import or finish examples for one, and freeze a new version."
        )
    if "train" in Run.splits_of(version, split):
        raise InputError(f"{learner.title} trains on the train split, so choose dev or test.")
    if learner.reads_corpus and not corpus.spare_entities(version.project).exists():
        raise InputError(
            "These settings also learn from the reviews of entities that are in no pair, and this "
            "project has none. Import more reviews, or choose the few-shot strategy."
        )


def check_apart(version: Version, split: str) -> None:
    """Refuse before training what `check_unseen` would after it. This reads every text."""
    held_out = snapshots.examples_of(version, Run.splits_of(version, split))
    if known := Seen.of(snapshots.examples(version, "train")).known(held_out):
        raise InputError(
            f"These entities are in train too, so their scores would flatter the system: "
            f"{listed(known, 5)}. Choose another split, or freeze a version without them."
        )


def check_unseen(version: Version, record: Record, split: str) -> None:
    splits = Run.splits_of(version, split)
    checkpoints.refuse_seen(record, snapshots.examples_of(version, splits))
