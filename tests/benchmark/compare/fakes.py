"""A system that trains nothing, and says in its summaries what it was given."""

import os

from modeling.errors import InputError
from modeling.parts import parts_of
from modeling.summarizers.base import QA, Explained
from modeling.summarizers.learner import Learner
from modeling.summarizers.settings import Settings, setting


class EchoSettings(Settings):
    model: str = setting("none/none", "Model", "", names_model=True, trains=True)
    delta: float | None = setting(None, "Delta", "", within=(0, 5), kind="contrastive")
    gamma: float | None = setting(None, "Gamma", "", within=(0, 5), kind="common")


class Echo(Learner):
    name, title, description = "echo", "Echo", "Repeats the first passage."
    settings_type = EchoSettings
    loads = 0

    def train(self, course, folder, watcher):
        raise NotImplementedError

    def load(self, folder):
        Echo.loads += 1
        self.mark = f"{(folder / 'weights').read_text()}, load {Echo.loads} of {os.getpid()}"

    def summarize(self, inputs):
        if self.settings.delta == 5:
            raise InputError("Too much contrast.")
        for entities in inputs:
            summaries = Explained({p.key: self._write(p, entities) for p in parts_of(entities)})
            summaries.tokens_cut = 7
            pairs = [passage for passage in entities[0] if isinstance(passage, QA)]
            summaries.seed_chances = tuple(0.9 if "15" in p.answer else 0.1 for p in pairs)
            yield summaries

    def _write(self, part, entities):
        if part.key == "common":
            return f"Gamma {self.settings.gamma}. {self.mark}"
        first = part.pick(entities)[0][0]
        return first.answer if isinstance(first, QA) else f"{first} Delta {self.settings.delta}."
