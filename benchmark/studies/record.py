"""All that a study has collected, read once for its results, methods paragraph and exports."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property

from benchmark.models import Output, Study, Trial
from benchmark.studies import collecting
from benchmark.studies.design import RATING_CRITERIA, Design, Method
from modeling.parts import parts_of
from modeling.studies.judgments import Choice, Group
from modeling.studies.marks import Mark, marks_of, tie

KIND_OF = {part.key: part.kind for count in (1, 2) for part in parts_of(range(count))}


@dataclass(frozen=True)
class Measure:
    method: Method
    criterion: str = ""  # empty for overlap and support

    @property
    def title(self) -> str:
        return self.criterion or str(self.method.label)


class Record:
    def __init__(self, study: Study) -> None:
        self.study, self.design = study, Design.load(study.design)
        self.trials = list(study.trials.select_related("entry", "task").order_by("pk"))
        self.judgments = list(collecting.judgments(study))
        self.methods = list(map(Method, self.design.methods))

    def measures(self, method: Method) -> list[Measure]:
        criteria = {Method.BEST_WORST: self.design.criteria, Method.RATINGS: RATING_CRITERIA}
        return [Measure(method, criterion) for criterion in criteria.get(method, [""])]

    @cached_property
    def ties(self) -> list[Trial]:
        return [trial for trial in self.trials if trial.task is None]

    @cached_property
    def answers(self) -> int:
        """How many tasks judges have submitted."""
        return len({(j.verdict.trial, j.verdict.judge) for j in self.judgments})

    @property
    def wanted(self) -> int:
        return (len(self.trials) - len(self.ties)) * self.design.judges

    def choices(self, criterion: str) -> list[tuple[Trial, Choice]]:
        """Best-Worst verdicts and ties. Each text stands for every system that gave it."""
        found = [
            (j.trial, j.verdict)
            for j in self.judgments
            if isinstance(j.verdict, Choice) and j.criterion == criterion
        ]
        # Ties keep pace with the judges, or they would swamp an unfinished study's scores.
        asked = sum(t.method == Method.BEST_WORST for t in self.trials) - len(self.ties)
        ties = [trial for _ in range(self.design.judges) for trial in self.ties]
        for trial in ties[: round(len(ties) * len(found) / (asked * self.design.judges))]:
            found.append((trial, tie(trial.entry.key, str(trial.pk), tuple(trial.shown[0]))))
        return [
            (trial, replace(choice, shown=tuple(self._twins(trial, g) for g in choice.shown)))
            for trial, choice in found
        ]

    def marks(self, measure: Measure) -> list[Mark]:
        if measure.method == Method.BEST_WORST:
            choices = self.choices(measure.criterion)
            return [mark for trial, choice in choices for mark in marks_of(trial.part, choice)]
        return [
            mark
            for j in self.judgments
            if (j.trial.method, j.criterion) == (measure.method, measure.criterion)
            for mark in marks_of(j.trial.part, j.verdict)
        ]

    def text(self, trial: Trial, group: Group) -> str | None:
        known = self._texts[trial.entry_id, trial.part]
        return next((known[system] for system in group if system in known), None)

    def _twins(self, trial: Trial, group: Group) -> Group:
        """With more systems than fit a screen, those with one text may be on different screens."""
        known, text = self._texts[trial.entry_id, trial.part], self.text(trial, group)
        return tuple(sorted({*group, *(system for system in known if known[system] == text)}))

    @cached_property
    def _texts(self) -> defaultdict[tuple[int, str], dict[str, str]]:
        """By entry and part, then by system. Screens still hold the texts of a removed run."""
        texts: defaultdict[tuple[int, str], dict[str, str]] = defaultdict(dict)
        names = {system["run"]: system["name"] for system in self.study.systems if system["run"]}
        outputs = Output.objects.filter(run__in=names, entry__in=self.study.trials.values("entry"))
        for run, entry, summaries in outputs.values_list("run", "entry", "summaries"):
            for part, text in summaries.items():
                texts[entry, part][names[run]] = " ".join(text.split())
        for trial in self.trials:
            if trial.task:
                for group, shown in zip(trial.shown, trial.task.payload["summaries"], strict=True):
                    texts[trial.entry_id, trial.part].update(dict.fromkeys(group, shown["text"]))
        return texts
