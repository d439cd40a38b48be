"""Training a system into a checkpoint's folder, and loading it from there.

Importing this module loads no numerical library.
"""

import hashlib
from collections.abc import Iterable, Mapping, Sequence, Set
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson

from modeling.errors import InputError
from modeling.examples import Example
from modeling.formats.names import listed
from modeling.summarizers import find_system, running
from modeling.summarizers.learner import Course, Learner
from modeling.training import card, folders, processes
from modeling.training.corpora import Corpus, Screened
from modeling.training.record import Plan, Record, TrainedOn, library_versions, shown
from modeling.training.seen import Seen
from modeling.training.watching import Findings, Watcher

_UNWATCHED = Watcher()


@dataclass(frozen=True)
class _Material:
    train: list[Example]
    dev: list[Example]
    kinds: frozenset[str]
    corpus: Screened | None
    trained_on: TrainedOn


def train(
    learner: Learner,
    examples: Iterable[Example],
    folder: Path,
    *,
    corpus: Corpus | None = None,
    dataset_hash: str = "",
    watcher: Watcher = _UNWATCHED,
) -> Record:
    """Train, resume, or load what the same call finished. The learner can summarize afterwards.

    Give every split: the entities of them all are left out of the corpus.
    """
    team = processes.team()
    watcher = watcher if team.is_main_process else _UNWATCHED
    folders.check_usable(folder)
    material = _gather(learner, list(examples), corpus, watcher)
    plan = _plan(learner, material, dataset_hash)
    folders.check(folder, plan)
    is_finished = folders.is_finished(folder)
    team.wait_for_everyone()  # Nobody writes until all have looked.
    if is_finished:
        if team.is_main_process:
            folders.tidy(folder)
        return _reopen(learner, folder)
    with folders.claimed(folder, plan) if team.is_main_process else nullcontext():
        team.wait_for_everyone()
        findings = learner.train(_course(learner, material), folder, watcher)
        record = _record(learner, plan, material, findings)
        team.wait_for_everyone()
        if team.is_main_process:
            folders.finish(folder, record, card.files(record, learner))
    return record


def load(folder: Path, overrides: Mapping[str, Any] | None = None) -> tuple[Learner, Record]:
    """Return the trained system, with any of the settings that training does not fix changed."""
    record = folders.read(folder)
    learner = configured(record, overrides or {})
    learner.load(folder)
    return learner, record


def configured(record: Record, overrides: Mapping[str, Any]) -> Learner:
    """Return the record's system without its weights, which are slow to load."""
    system = find_system(record.system)
    if not issubclass(system, Learner):
        raise InputError(f"The system {system.name} has no checkpoints.")
    settings = system.settings_type.parse({**record.settings, **overrides}, from_operator=True)
    values = settings.model_dump(mode="json", include=set(overrides))
    for option in settings.options():
        fixed = record.settings.get(option.name)
        if option.trains and values.get(option.name, fixed) != fixed:
            raise InputError(
                f"The checkpoint was trained with {option.name} {shown(fixed)}. "
                "To change that, train again."
            )
    return system(settings)


def refuse_seen(record: Record, examples: Iterable[Example]) -> None:
    """Refuse to summarize entities that the checkpoint trained on, even under other ids."""
    if known := seen(record.trained_on).known(examples):
        raise InputError(
            f"The checkpoint trained on {len(known):,} of these entities, so its scores would "
            f"flatter it: {listed(known, 5)}. Choose a split that it has not seen."
        )


def refuse_other_kinds(record: Record, kinds: Set[str]) -> None:
    if not kinds <= set(record.kinds):
        learnt, asked = running.examples_called(set(record.kinds)), running.examples_called(kinds)
        raise InputError(f"The checkpoint was trained on {learnt}, and this dataset has {asked}.")


def _gather(
    learner: Learner, examples: Sequence[Example], corpus: Corpus | None, watcher: Watcher
) -> _Material:
    train, dev = ([e for e in examples if e.split == split] for split in ("train", "dev"))
    kinds = running.kinds_of(train + dev or examples)
    running.check_kinds(learner, kinds)
    if len({example.is_product for example in train + dev}) > 1:
        raise InputError("This dataset has both pairs and products. Train on one or the other.")
    if not learner.trains:
        raise InputError("These settings take the model as it is, so there is nothing to train.")
    if not learner.reads_corpus and not any(any(e.references.values()) for e in train):
        raise InputError("There is nothing to learn from: no train example has a reference.")
    screened = None
    if corpus and learner.reads_corpus:
        screened = Screened(corpus, Seen.of(examples), watcher.progress)
    trained_on = _trained_on(learner, Seen.of(train), screened.kept if screened else Seen())
    _check_apart(seen(trained_on), examples, watcher)
    return _Material(train, dev, kinds, screened, trained_on)


def _trained_on(learner: Learner, train: Seen, corpus: Seen) -> TrainedOn:
    inherited = _inherited(getattr(learner.settings, "model", ""))
    return TrainedOn(
        train=sorted(train.ids.union(inherited.train)),
        corpus=sorted(corpus.ids.union(inherited.corpus)),
        fingerprints=train.packed() + corpus.packed() + inherited.fingerprints,
    )


def _inherited(model: str) -> TrainedOn:
    """A model that starts from another checkpoint's has seen all that that one saw."""
    if model and Path(model).is_dir() and folders.is_finished(base := Path(model).resolve().parent):
        return folders.read(base).trained_on
    return TrainedOn()


def seen(learnt: TrainedOn) -> Seen:
    return Seen([*learnt.train, *learnt.corpus], learnt.fingerprints)


def _check_apart(seen: Seen, examples: Sequence[Example], watcher: Watcher) -> None:
    """Say before the hours of training what would be refused after them."""
    if known := seen.known(example for example in examples if example.split == "dev"):
        raise InputError(f"These dev entities would be trained on too: {listed(known, 5)}.")
    if known := seen.known(example for example in examples if example.split == "test"):
        watcher.log(
            f"These held-out entities are trained on too, so the checkpoint will refuse them: "
            f"{listed(known, 5)}."
        )


def _plan(learner: Learner, material: _Material, dataset_hash: str) -> Plan:
    return Plan(
        system=learner.name,
        asked=learner.settings.values_for(material.kinds),
        dataset_hash=dataset_hash or _hash(material.train + material.dev),
        corpus_hash=material.corpus.hash if material.corpus else "",
    )


def _hash(examples: Iterable[Example]) -> str:
    digest = hashlib.sha256()
    for example in examples:
        digest.update(orjson.dumps(example, option=orjson.OPT_SORT_KEYS))
    return digest.hexdigest()


def _course(learner: Learner, material: _Material) -> Course:
    train, dev = (
        [running.lesson(learner, example) for example in examples]
        for examples in (material.train, material.dev)
    )
    return Course(train, dev, material.corpus)


def _reopen(learner: Learner, folder: Path) -> Record:
    record = folders.read(folder)
    learner.settings = learner.settings_type.parse(record.settings, from_operator=True)
    learner.load(folder)
    return record


def _record(learner: Learner, plan: Plan, material: _Material, findings: Findings) -> Record:
    settings = learner.settings.values_for(material.kinds)
    findings.notes += _notes(material)
    return Record(
        **plan.model_dump(),
        settings=settings,
        seed=settings.get("seed", 0),
        kinds=sorted(material.kinds),
        sizes={"train": len(material.train), "dev": len(material.dev)},
        libraries=library_versions(),
        trained_on=material.trained_on,
        findings=findings,
    )


def _notes(material: _Material) -> Iterable[str]:
    if count := sum(map(running.has_stand_ins, material.train)):
        yield (
            f"{count:,} of {len(material.train):,} train products have no seed labels. Where a "
            "system learns seeds, each question's first answer stood in."
        )
    if not material.dev:
        yield "There was no dev split to choose by, so the last weights were kept."
    if material.corpus and (count := len(material.corpus.left_out)):
        yield f"Entities left out of the corpus because they are in the benchmark: {count:,}."
