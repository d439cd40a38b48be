"""A study's judgments, instructions and methods paragraph, as a zip to publish."""

import csv
import io
import zipfile
from collections.abc import Iterable, Iterator, Sequence

from django.utils.text import slugify

from annotation.models import Stage
from benchmark.models import Study
from benchmark.studies import collecting, paragraph
from benchmark.studies.design import RATING_CRITERIA, Method
from benchmark.studies.record import Record
from modeling.spreadsheets import as_text
from modeling.studies.judgments import Grade

Rows = Iterator[Sequence[object]]
README = """\
methods.txt: a paragraph for a paper, true of the judgments in this archive.
instructions.txt: each method's guidelines and questions.
texts.csv: the summaries of each task, by their position on the screen.

best-worst-*.csv: one file for each criterion, which `sumbench best-worst FILE` scores. Items are
systems, in the order of the screen. same_as1 lists, one a line, the systems whose text was that of
item1. A row with no judge is a tie: all texts were the same, and nobody was asked.

content-overlap.csv, content-support.csv, ratings.csv: one row for each mark. A sentence's value is
2 (fully), 1 (partly) or 0 (not at all). Systems that gave the same text are listed one a line.

Judges go by their pseudonyms. Only the newest revision of a counted judgment is here.
"""


def archive(study: Study) -> bytes:
    return zipped(_files(Record(study)))


def zipped(files: Iterable[tuple[str, str]]) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as written:
        for name, text in files:
            written.writestr(name, text)
    return file.getvalue()


def _files(record: Record) -> Iterator[tuple[str, str]]:
    yield "README.txt", README
    yield "methods.txt", paragraph.write(record) + "\n"
    yield "instructions.txt", "\n\n".join(_instructions(record)) + "\n"
    yield "texts.csv", _csv(_texts(record))
    for method in record.methods:
        if method == Method.BEST_WORST:
            for place, criterion in enumerate(record.design.criteria, start=1):
                name = f"best-worst-{place}-{slugify(criterion)}".rstrip("-")
                yield f"{name}.csv", _csv(_choices(record, criterion))
        else:
            yield f"{method.value.replace('_', '-')}.csv", _csv(_grades(record, method))


def _csv(rows: Iterable[Sequence[object]]) -> str:
    file = io.StringIO()
    csv.writer(file).writerows([as_text(str(cell)) for cell in row] for row in rows)
    return file.getvalue()


def _instructions(record: Record) -> Iterator[str]:
    criteria = {Method.BEST_WORST: record.design.criteria, Method.RATINGS: RATING_CRITERIA}
    for stage in record.study.stages.all():
        method = Method(stage.task_type)
        yield f"{method.label}\n{'=' * len(method.label)}"
        yield from _guidelines(record.study, stage)
        for name, question in criteria.get(method, {}).items():
            yield ": ".join(filter(None, [name, question]))


def _guidelines(study: Study, stage: Stage) -> Iterator[str]:
    """Give what the judges read, which a lead may have changed since."""
    seen = stage.versions.filter(number__in=collecting.guidelines_seen(study, stage))
    if len(seen) > 1:
        yield from (f"[Version {one.number}]\n\n{one.text}" for one in seen.order_by("number"))
    else:
        yield seen[0].text if seen else stage.guidelines


def _texts(record: Record) -> Rows:
    yield "task", "method", "example", "part", "position", "systems", "text"
    for trial in record.trials:
        for position, group in enumerate(trial.shown, start=1):
            place = (trial.pk, trial.method, trial.entry.key, trial.part, position)
            yield *place, "\n".join(group), record.text(trial, group) or ""


def _choices(record: Record, criterion: str) -> Rows:
    places = range(1, max(len(trial.shown) for trial in record.trials) + 1)
    named = [f"{column}{place}" for column in ("item", "same_as") for place in places]
    yield "task", "example", "part", "criterion", "judge", *named, "best_item", "worst_item"
    for trial, choice in record.choices(criterion):
        padding = [""] * (len(places) - len(choice.shown))
        items = [group[0] for group in choice.shown]
        twins = ["\n".join(group[1:]) for group in choice.shown]
        origin = (trial.pk, choice.example, trial.part, criterion, choice.judge)
        yield *origin, *items, *padding, *twins, *padding, items[choice.best], items[choice.worst]


def _grades(record: Record, method: Method) -> Rows:
    subject = ["criterion"] if method == Method.RATINGS else ["sentence", "text"]
    yield "task", "example", "part", "systems", "judge", *subject, "value"
    payloads = {trial.pk: trial.task.payload for trial in record.trials if trial.task}
    for judgment in record.judgments:
        trial, grade = judgment.trial, judgment.verdict
        if trial.method == method and isinstance(grade, Grade):
            texts = {row["id"]: row["text"] for row in payloads[trial.pk]["rows"]}
            judged = [grade.unit, texts[grade.unit]] if grade.unit else [judgment.criterion]
            origin = (trial.pk, grade.example, trial.part, "\n".join(grade.systems), grade.judge)
            yield *origin, *judged, grade.value
