"""Which of a dataset's text and labels came from people, and which from models or programs."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from modeling.formats.names import counted

PEOPLE, MODEL, BOTH, UNKNOWN = "People", "A model", "People and models", "Not known"
ONE_SIDED = "Where only one entity has sentences on an aspect, a rule made them contrastive."


@dataclass
class StageWork:
    """The counted responses behind a version, in one stage."""

    name: str
    is_writing: bool
    is_weighed: bool  # by Dawid-Skene
    people: int = 0
    by_people: int = 0
    models: int = 0
    by_models: int = 0
    recorded: int = 0  # people's responses that have a pasted share
    pasted: float = 0  # the sum of those shares
    mostly_pasted: int = 0
    edited: int = 0  # responses that a lead revised
    ruled: int = 0  # tasks in which a lead decided a tie, corrected a label or chose a text


@dataclass
class Record:
    stages: list[StageWork]
    sentences: int = 0
    sentences_by_lead: int = 0  # whose aspect a lead gave

    @classmethod
    def read(cls, stored: dict[str, Any]) -> "Record | None":
        if not stored:
            return None
        stages = [StageWork(**stage) for stage in stored["stages"]]
        return cls(stages, stored["sentences"], stored["sentences_by_lead"])


@dataclass(frozen=True)
class Contents:
    """What is known of every version, whether or not it has a record."""

    size: int
    imported: int
    of_products: bool
    is_sample: bool


class Part(NamedTuple):
    name: str
    source: str
    detail: str


def parts(contents: Contents, record: Record | None) -> list[Part]:
    found = [_sources(contents)]
    unit = "product" if contents.of_products else "pair"
    if contents.imported:
        detail = "They came with a finished dataset. Sumbench has no record of who made them."
        found.append(Part(f"References of {counted(contents.imported, unit)}", UNKNOWN, detail))
    if made := contents.size - contents.imported:
        found += _made_here(contents, record, counted(made, unit))
    return found


def _sources(contents: Contents) -> Part:
    name = "Questions and answers" if contents.of_products else "Reviews"
    if contents.is_sample:
        return Part(name, MODEL, "Those that came with the sample project are model-written.")
    return Part(name, UNKNOWN, "They were imported. Sumbench has no record of who wrote them.")


def _made_here(contents: Contents, record: Record | None, examples: str) -> Iterator[Part]:
    if record is None:
        detail = "Project members made them in Sumbench. This version holds no record of how."
        source = MODEL if contents.is_sample else UNKNOWN
        yield Part(f"Labels and references of {examples}", source, detail)
        return
    if contents.of_products:
        yield Part("Seeds", "A program", "Fixed rules drew the QA pairs that were rewritten.")
    elif record.sentences:
        yield _aspects(record, contents)
    for stage in record.stages:
        if stage.by_people or stage.by_models or stage.ruled:
            yield _work(stage, contents)
    if contents.of_products:
        detail = "It proposed the similar questions. Only those accepted in matching were added."
        yield Part("Similar questions", MODEL, detail)


def _aspects(record: Record, contents: Contents) -> Part:
    name, given = "Grouping by aspect", record.sentences_by_lead
    if contents.is_sample:
        return Part(name, MODEL, f"A model grouped {counted(record.sentences, 'sentence')}.")
    if given == record.sentences:
        return Part(name, PEOPLE, f"A lead gave the aspect of {counted(given, 'sentence')}.")
    by_lead = f", and a lead gave the aspect of {given:,}" if given else ""
    by_model = counted(record.sentences - given, "sentence")
    return Part(name, BOTH if given else MODEL, f"A classifier grouped {by_model}{by_lead}.")


def _work(stage: StageWork, contents: Contents) -> Part:
    if contents.is_sample:
        # Its first accounts are made up, and whoever tries it out adds to their work.
        responses = counted(stage.by_people + stage.by_models, "response")
        detail = f"{responses}. Those that came with the sample project are model-written."
        return Part(stage.name, MODEL, detail)
    has_people = stage.by_people or stage.edited or stage.ruled
    source = (BOTH if has_people else MODEL) if stage.by_models else PEOPLE
    method = _pasting(stage) if stage.is_writing else _voting(stage)
    said = [*_authors(stage), *method, *_changes(stage)]
    if not (stage.is_writing or contents.of_products):
        said.append(ONE_SIDED)
    return Part(stage.name, source, " ".join(said))


def _authors(stage: StageWork) -> Iterator[str]:
    if stage.by_people:
        people = counted(stage.people, "person", "people")
        yield f"{counted(stage.by_people, 'response')} by {people}."
    if stage.by_models:
        accounts = counted(stage.models, "account")
        yield f"{counted(stage.by_models, 'response')} by {accounts} marked as a model or program."


def _pasting(stage: StageWork) -> Iterator[str]:
    if stage.recorded:
        yield (
            f"Pasting was recorded for {counted(stage.recorded, 'response')}: on average "
            f"{stage.pasted / stage.recorded:.0%} of the text was pasted, and half or more "
            f"in {stage.mostly_pasted:,} of them."
        )
    elif stage.by_people:
        yield "Pasting was not recorded."


def _voting(stage: StageWork) -> Iterator[str]:
    if stage.is_weighed:
        yield "Each label is the vote as weighed by the Dawid-Skene model."
    else:
        yield "Each label is the majority's vote."


def _changes(stage: StageWork) -> Iterator[str]:
    if stage.edited:
        yield f"A lead edited {counted(stage.edited, 'response')}."
    if stage.ruled:
        verb = "chose the text" if stage.is_writing else "decided or corrected labels"
        yield f"A lead {verb} in {counted(stage.ruled, 'task')}."
