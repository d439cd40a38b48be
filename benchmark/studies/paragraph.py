"""A methods paragraph for a paper, filled from what happened in a study."""

from collections import Counter
from collections.abc import Iterator, Sequence

from annotation.models import Assignment
from benchmark.models import Trial
from benchmark.studies import collecting, controls
from benchmark.studies.design import Method
from benchmark.studies.record import Record
from modeling.formats.names import counted
from modeling.reports import number
from modeling.studies.marks import MIN_EXAMPLES, alpha

SAMPLE = "This is a sample project: its judgments may be simulated, so do not report them as human."
_SET_ASIDE = {
    Assignment.State.SKIPPED: "skipped",
    Assignment.State.LATE: "submitted too late to count",
    Assignment.State.REMOVED: "taken from their judge and not counted",
    Assignment.State.SENT_BACK: "sent back for revision and not counted",
}


def write(record: Record) -> str:
    if not record.judgments:
        return "No judgment has been counted yet."
    parts = (_setting, _judges, _methods, _controls, _shortfall, _statistics)
    return " ".join(sentence for part in parts for sentence in part(record))


def _share(count: int, planned: int, noun: str) -> str:
    whole = counted(planned, noun) if count == planned else counted(planned, f"planned {noun}")
    return whole if count == planned else f"{count:,} of the {whole}"


def _judged(record: Record) -> list[Trial]:
    """The trials that scores rest on: those with a judgment, and the ties that count so far."""
    trials = [judgment.trial for judgment in record.judgments]
    if any(trial.method == Method.BEST_WORST for trial in trials):
        trials += [trial for trial, _ in record.choices(next(iter(record.design.criteria)))]
    return list(dict.fromkeys(trials))


def _and(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _span(counts: Sequence[int]) -> str:
    low, high = min(counts), max(counts)
    return f"{low:,}" if low == high else f"{low:,} to {high:,}"


def _setting(record: Record) -> Iterator[str]:
    study, split = record.study, record.design.split
    if study.version.project.is_sample:
        yield SAMPLE
    judged = _judged(record)
    seen = {system for trial in judged for group in trial.shown for system in group}
    names = [system["name"] for system in study.systems if system["name"] in seen]
    examples, planned = (len({t.entry_id for t in trials}) for trials in (judged, record.trials))
    total = study.version.sizes[split] if split else sum(study.version.sizes.values())
    drawn = ", drawn at random" if planned == record.design.examples < total else ""
    yield (
        f"We evaluated {_share(len(names), len(study.systems), 'system')} ({_and(names)}) on "
        f"{_share(examples, planned, 'example')} of the "
        f"{f'{split} split' if split else 'dataset'}{drawn}."
    )
    yield "System names were hidden, and tasks came in a random order."
    if any(system["run"] is None and system["name"] in seen for system in study.systems):
        yield "One reference for each example, chosen at random, stood for the references."


def _judges(record: Record) -> Iterator[str]:
    done = {(j.verdict.judge, j.verdict.trial) for j in record.judgments}
    work, seen = (list(Counter(column).values()) for column in zip(*done, strict=True))
    who = "account" if record.study.version.project.is_sample else "judge"
    each = f" ({_span(work)} each)" if len(work) > 1 else ""
    yield (
        f"{counted(len(work), who)} gave {counted(len(done), 'judgment')}{each} on "
        f"{counted(len(seen), 'task')}, {_span(seen)} for each task."
    )


def _methods(record: Record) -> Iterator[str]:
    for method in record.methods:
        measures = record.measures(method)
        marks = [record.marks(measure) for measure in measures]
        if not any(marks):
            yield f"{method.label} was planned, and has no judgments."
            continue
        yield from _task(record, method, _and([m.criterion.lower() for m in measures]))
        alphas = [
            number(value, 2) + f" for {measure.criterion.lower()}" * bool(measure.criterion)
            for measure, given in zip(measures, marks, strict=True)
            if (value := alpha(given, ordinal=True)) is not None
        ]
        if alphas:
            yield f"Krippendorff's ordinal alpha, over all summaries, was {_and(alphas)}."
    if shared := sum(any(len(group) > 1 for group in t.shown) for t in _judged(record) if t.task):
        yield f"In {counted(shared, 'task')}, systems with the same text shared one judgment of it."


def _task(record: Record, method: Method, criteria: str) -> Iterator[str]:
    trials = [trial for trial in _judged(record) if trial.method == method]
    tasks = [trial for trial in trials if trial.task]
    planned = sum(trial.method == method for trial in record.trials if trial.task)
    is_whole, some = len(tasks) == planned, f"{len(tasks):,} of the {planned:,} summaries"
    sentence = "each sentence" if is_whole else f"each sentence of {some}"
    if method == Method.OVERLAP:
        yield (
            f"For content overlap, {sentence} was marked as overlapping the pair's other two "
            "summaries fully, partly or not at all."
        )
    elif method == Method.SUPPORT:
        yield (
            f"For content support, {sentence} was marked as fully, partly or not supported by "
            "the source."
        )
    elif method == Method.RATINGS:
        rated = f"Ratings from 1 to 5 were given to {some}"
        yield f"{'Each summary was rated from 1 to 5' if is_whole else rated} for {criteria}."
    else:
        yield from _comparisons(tasks, planned, criteria)
        if ties := len(trials) - len(tasks):
            count = counted(ties, "comparison")
            yield f"In {count} all texts were the same, which counted as a tie."


def _comparisons(tasks: Sequence[Trial], planned: int, criteria: str) -> Iterator[str]:
    sizes = [len(trial.shown) for trial in tasks]
    picked = "the best and the worst were" if max(sizes) > 2 else "the better was"
    # Positions balance over the whole plan only, and only if it has a task for each of them.
    is_balanced = len(tasks) == planned >= max(sizes)
    yield (
        f"For Best-Worst Scaling, a task showed {_span(sizes)} summaries in "
        f"{'counterbalanced' if is_balanced else 'shuffled'} positions, and {picked} picked for "
        f"{criteria}."
    )
    if len(tasks) < planned:
        yield f"Judges answered {_share(len(tasks), planned, 'task')} of this kind."
    yield (
        "A system's score is the percentage of times it was best, less that of times it was worst."
    )


def _controls(record: Record) -> Iterator[str]:
    return controls.sentences(record.study)


def _shortfall(record: Record) -> Iterator[str]:
    if missing := record.wanted - record.answers:
        state = "was closed" if record.study.closed_at else "is still open"
        yield f"The study {state} with {missing:,} of {record.wanted:,} planned judgments missing."
    assignments = collecting.assignments(record.study)
    states = Counter(assignments.values_list("state", flat=True))
    for state, fate in _SET_ASIDE.items():
        if count := states[state]:
            yield f"{counted(count, 'assignment')} {'was' if count == 1 else 'were'} {fate}."
    if not any(states[state] for state in _SET_ASIDE if state != Assignment.State.SKIPPED):
        yield "No judgment was excluded."
    if (
        barred := assignments.filter(state=Assignment.State.BARRED)
        .values("task")
        .distinct()
        .count()
    ):
        yield f"The writers of the references were kept from {counted(barred, 'task')}."


def _statistics(record: Record) -> Iterator[str]:
    examples = Counter(method for method, _ in {(t.method, t.entry_id) for t in _judged(record)})
    if max(examples.values()) < MIN_EXAMPLES:
        yield "Too few examples were judged for intervals or tests."
        return
    alone = len({j.verdict.judge for j in record.judgments}) == 1
    units = "examples" if alone else "examples and judges"
    yield (
        f"95% intervals come from a jackknife over {units}, with Student's t. "
        "Pairs of systems were tested in the same way, at the 5% level, with Holm's correction "
        "within each criterion and kind of summary."
    )
    if few := [str(m.label) for m in record.methods if 0 < examples[m] < MIN_EXAMPLES]:
        yield f"{_and(few)} had too few judged examples for either."
