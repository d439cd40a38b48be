"""A system that trains in no time, saves at each step, and can be stopped anywhere."""

from pathlib import Path
from typing import Literal

import pytest

from benchmark import runs
from modeling.summarizers import SYSTEMS
from modeling.summarizers.base import Explained
from modeling.summarizers.learner import Learner
from modeling.summarizers.settings import Settings, setting
from modeling.training.watching import RESUME_FOLDER, Findings, Point, Trial


class CounterSettings(Settings):
    model: str = setting("org/base", "Model", "", names_model=True, trains=True)
    steps: int = setting(3, "Steps", "", trains=True)
    order: Literal["shuffled", "file"] = setting("shuffled", "Order", "", kind="summary")
    uses_corpus: bool = setting(False, "Corpus", "", trains=True)
    tunes: bool = setting(False, "Tunes", "", trains=True)
    seed: int = setting(0, "Seed", "", within=(0, 99), trains=True, is_detail=True)
    beams: int | None = setting(None, "Beams", "", within=(1, 9), is_detail=True)


class Counter(Learner):
    name, title, description = "counter", "Counter", "Counts its steps."
    settings_type = CounterSettings
    taken: list[int]  # every step of every attempt
    corpora: list[list]
    count = 0

    @staticmethod
    def at(moment):
        """Tests replace this. It gets each step's number once that is saved, and "decoding"."""

    @property
    def trains(self):
        return self.settings.steps > 0

    @property
    def reads_corpus(self):
        return self.settings.uses_corpus

    @property
    def keeps_order(self):
        return self.settings.order == "file"

    def train(self, course, folder, watcher):
        state, history = folder / RESUME_FOLDER / "step", []
        if course.corpus:
            self.corpora.append(list(course.corpus()))
        done = int(state.read_text()) if state.exists() else 0
        for step in range(1, self.settings.steps + 1):
            history.append(Point("summary", "Counting", step, 1 / step, 40.0 - abs(step - 2)))
            if step > done:
                self.taken.append(step)
                state.write_text(str(step))
                watcher.history(history)
                watcher.saved()
                self.at(step)
                watcher.progress(step, self.settings.steps, "Counting")
        (folder / "summary").mkdir()
        (folder / "summary" / "weights").write_text(str(self.settings.steps))
        self.settings = self.settings.model_copy(update={"beams": self.settings.beams or 4})
        self.load(folder)
        values = [0.0, 1.0] if self.settings.tunes else []
        trials = [Trial("delta", v, "ROUGE-1", 41.25 + v, 30 - v, v == 1) for v in values]
        notes = [f"Made from <{self.settings.model}>."]
        return Findings(history, {"summary": 2}, trials, 8, 1, 1234, 90.0, "an abacus", notes)

    def load(self, folder):
        self.count = int((folder / "summary" / "weights").read_text())

    def summarize(self, inputs):
        self.at("decoding")
        for entities in inputs:
            keys = ["summary"] if len(entities) == 1 else ["a", "b", "common"]
            summaries = Explained.fromkeys(keys, f"{self.count} steps, {self.settings.beams} beams")
            summaries.tokens_cut = 7
            if len(entities) == 1:  # The last pair is cut.
                summaries.seed_chances = (0.5, *[0.499] * (len(entities[0]) - 2))
            yield summaries


@pytest.fixture(autouse=True)
def counter(monkeypatch, settings, tmp_path):
    settings.MODELS = ["org/base", "/srv/private/our-bart"]
    settings.DATA_DIR, settings.MEDIA_ROOT = tmp_path, tmp_path / "files"
    system = type("Counter", (Counter,), {"taken": [], "corpora": []})
    monkeypatch.setitem(SYSTEMS, Counter.name, system)
    return system


@pytest.fixture
def when(counter):
    """Return a function that has something happen once, at a moment of the next run."""

    def arrange(moment, action):
        def at(now):
            if now == moment:
                del counter.at
                action()

        counter.at = staticmethod(at)

    return arrange


@pytest.fixture
def interrupt(when):
    """Return a function that executes a run, and stops it at a moment."""

    def stop():
        raise KeyboardInterrupt

    def execute(run, moment):
        when(moment, stop)
        with pytest.raises(KeyboardInterrupt):
            runs.execute(run)
        return run

    return execute


@pytest.fixture
def create(version):
    return lambda on=version, **settings: runs.create(on, system="counter", settings=settings)


@pytest.fixture
def train(create):
    def execute(*on, **settings):
        runs.execute(run := create(*on, **settings))
        run.refresh_from_db()
        return run

    return execute


@pytest.fixture
def stored(settings):
    """Return a function that lists the checkpoints' files in the storage."""
    root = Path(settings.MEDIA_ROOT)
    return lambda: {str(path.relative_to(root)) for path in root.glob("checkpoints/*/*")}


def named_by(*checkpoints):
    for checkpoint in checkpoints:
        checkpoint.refresh_from_db()
    return {file["path"] for checkpoint in checkpoints for file in checkpoint.files.values()}
