"""CoCoSum (Iso et al., 2022): two base models that write a pair's three summaries together."""

from collections.abc import Collection, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from modeling.networks.additions import Addition
from modeling.parts import PAIR_KINDS
from modeling.summarizers.base import Explained, Input, Lesson
from modeling.summarizers.cocosum_settings import PRESETS, PUBLISHED_WEIGHTS, CoCoSumSettings
from modeling.summarizers.learner import Course
from modeling.summarizers.neural import Neural, mean_rouge1, with_references
from modeling.training.watching import Findings, Watcher

if TYPE_CHECKING:
    from modeling.networks.network import Network
    from modeling.training.loop import Training


class CoCoSum(Neural):
    name = "cocosum"
    title = "CoCoSum"
    description = (
        "Trains a contrastive and a common model, which then write a pair's summaries together."
    )
    settings_type = CoCoSumSettings
    settings: CoCoSumSettings
    kinds = PAIR_KINDS
    presets = PRESETS
    models = {"contrastive": (), "common": (Addition.ENTITY_TYPES,)}

    @property
    def reads_corpus(self) -> bool:
        return self.settings.strategy != "few-shot"

    def teach(self, course: Course, training: "Training", watcher: Watcher) -> None:
        from modeling.summarizers import cocosum_stages
        from modeling.training.loop import Plan
        from modeling.training.losses import Objective

        left = [kind for kind in self.models if not training.is_finished(kind)]
        for kind in left:
            cocosum_stages.check(self.settings, course, kind)
        steps = {kind: sum(cocosum_stages.steps(self.settings, kind)) for kind in self.models}
        objective = Objective(self.settings.label_smoothing or 0)
        stages: dict[str, Any] = {}
        for kind in left:
            weights, reader = self.pretrained(kind)
            # Both sets are built first, so that a corpus too small for either fails early.
            stages = stages or {
                each: cocosum_stages.stages(self.settings, course, each, reader, watcher.progress)
                for each in left
            }
            dev = _scorable(course.dev, kind)
            dev_score = partial(self._dev_score, dev, kind) if dev else None
            before = steps["contrastive"] if kind == "common" else 0
            plan = Plan(kind, weights, stages[kind], objective, dev_score)
            training.run(plan, before=before, total=sum(steps.values()))

    def tune(self, course: Course, watcher: Watcher, findings: Findings) -> None:
        from modeling.training import tuning

        def write(name: str, dev: list[Lesson], kind: str, value: float) -> list[Any]:
            grid = tuning.DELTAS if name == "delta" else tuning.GAMMAS
            watcher.progress(grid.index(value), len(grid), f"Choosing {name} on dev")
            found = self._write(
                [each.input for each in dev], [kind], self.networks, **{name: value}
            )
            return [own["common"] if kind == "common" else (own["a"], own["b"]) for own in found]

        choices: list[tuple[str, str, Any]] = [
            ("delta", "contrastive", tuning.choose_delta),
            ("gamma", "common", tuning.choose_gamma),
        ]
        for name, kind, choose in choices:
            if getattr(self.settings, name) is not None:
                continue
            value = PUBLISHED_WEIGHTS[name]
            if dev := _scorable(course.dev, kind):
                trials = choose(partial(write, name, dev, kind), dev, self.settings.tuning_metric)
                value = next(trial.value for trial in trials if trial.is_chosen)
                findings.trials += trials
            else:
                findings.notes.append(f"With no {kind} references in dev, {name} is the paper's.")
            self.settings = self.settings.filled({name: value})

    def write(self, inputs: Sequence[Input]) -> list[Explained]:
        own = self.settings = self.settings.filled(PUBLISHED_WEIGHTS)
        return self._write(inputs, self.kinds, self.networks, own.delta or 0, own.gamma or 0)

    def _write(
        self,
        inputs: Sequence[Any],
        kinds: Collection[str],
        networks: dict[str, "Network"],
        delta: float = 0,
        gamma: float = 0,
    ) -> list[Explained]:
        from modeling.decoding.collaboration import CoDecoding

        own, reader = self.settings, self.reader(next(iter(networks.values())))
        searches = {kind: self.search(networks[kind], kind) for kind in kinds}
        rules = own.contrastive_rule, own.common_rule
        decoding = CoDecoding(networks, searches, delta, gamma, own.top_p, *rules)
        # The rules are symmetric, but rounding is not. So the entities go in a fixed order.
        views = ({"a": [a], "b": [b], "ab": [a, b], "ba": [b, a]} for a, b in map(sorted, inputs))
        pairs = [{name: reader.input(read) for name, read in pair.items()} for pair in views]
        results = []
        written = decoding.write(pairs, kinds, self.budget)
        for (a, b), pair, tokens in zip(inputs, pairs, written, strict=True):
            swapped = {"a": "b", "b": "a"} if b < a else {}
            result = Explained(
                {swapped.get(part, part): reader.text(tokens[part]) for part in tokens}
            )
            result.tokens_cut = pair["ab"].tokens_cut
            results.append(result)
        return results

    def _dev_score(self, dev: Sequence[Lesson], kind: str, network: "Network") -> float:
        """Score one base model by itself."""
        written = self._write([lesson.input for lesson in dev], [kind], {kind: network})
        rows = list(zip(written, dev, strict=True))
        return mean_rouge1(
            (text for own, _ in rows for text in own.values()),
            (lesson.references.get(part, ()) for own, lesson in rows for part in own),
        )


def _scorable(lessons: Sequence[Lesson], kind: str) -> list[Lesson]:
    return [own for own in lessons if any(part.kind == kind for _, part in with_references([own]))]
