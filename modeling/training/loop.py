"""Training models through their stages: checking on dev, keeping the best, and resuming."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from statistics import fmean

import torch
from accelerate.utils import broadcast_object_list

from modeling.errors import InputError
from modeling.networks.hardware import Hardware
from modeling.networks.network import Network
from modeling.networks.weights import Weights
from modeling.training.losses import Objective
from modeling.training.processes import team
from modeling.training.stages import Stage
from modeling.training.state import Store
from modeling.training.updating import Updater
from modeling.training.watching import Point, Watcher

_POINTS_A_STAGE = 60


@dataclass(frozen=True)
class Plan:
    name: str  # of the model, and of its folder
    weights: Weights
    stages: Sequence[Stage]
    objective: Objective
    dev_score: Callable[[Network], float] | None  # Without one, the last step is kept.


class Training:
    """The making of one checkpoint, which may hold several models."""

    def __init__(
        self, folder: Path, watcher: Watcher, hardware: Hardware, *, seed: int, save_seconds: int
    ) -> None:
        self._folder, self._watcher, self._hardware = folder, watcher, hardware
        self._seed, self._save_seconds = seed, save_seconds
        self._store, self._team = Store(folder), team()
        self._at = self._store.position()
        self._team.wait_for_everyone()
        self.findings = self._at.findings
        count = self._team.num_processes
        self.findings.hardware = f"{count} × {hardware}" if count > 1 else str(hardware)
        self._last_save = self._last_tick = time.monotonic()
        watcher.history(self.findings.history)

    def is_finished(self, name: str) -> bool:
        return name in self._at.finished

    def note(self, text: str) -> None:
        if text and text not in self.findings.notes:
            self.findings.notes.append(text)
            self._watcher.log(text)

    def run(self, plan: Plan, *, before: int = 0, total: int | None = None) -> None:
        """Train and save one model. Progress counts the steps of other models too."""
        self._before, self._total = before, total or sum(stage.steps for stage in plan.stages)
        self.note(plan.weights.note)
        plan.weights.to(self._hardware.device)
        first = 0
        if self._at.step:
            self._watcher.log(f"Resuming the {plan.name} model from step {self._at.step:,}.")
        resumes_at = self._at.step
        for stage in plan.stages:
            if self._at.step <= first + stage.steps:
                self._run_stage(plan, stage, first, resumes=first < resumes_at)
            first += stage.steps
        if self._team.is_main_process:
            plan.weights.save(self._folder / plan.name)
        self._at.finished.append(plan.name)
        self._at.step = 0
        self._save(None)

    def tick(self) -> None:
        """Add the time since the last call to the findings."""
        now = time.monotonic()
        self.findings.seconds += now - self._last_tick
        self._last_tick = now

    def _run_stage(self, plan: Plan, stage: Stage, first: int, *, resumes: bool) -> None:
        updater = Updater(plan.weights, plan.objective, self._hardware, self._watcher.log)
        if resumes:
            self._store.restore(updater.optimizer)
        for step in range(self._at.step - first, stage.steps):
            self._report(plan, stage.name)
            self._step(updater, stage, step)
            is_last = step + 1 == stage.steps
            if is_last or (step + 1) % stage.check_every == 0:
                self._draw(plan, stage, self._check(plan))
            elif (step + 1) % max(stage.steps // _POINTS_A_STAGE, 1) == 0:
                self._draw(plan, stage, None)
            if time.monotonic() - self._last_save >= self._save_seconds:
                self._save(updater.optimizer)
        updater.release()
        kept = self.findings.kept_steps[plan.name] = (self._at.best or (0, self._at.step))[1]
        if kept != self._at.step:
            self._store.restore_best(plan.weights, kept)
        self._at.best = None
        self._team.wait_for_everyone()  # The next save removes the best step's file.

    def _step(self, updater: Updater, stage: Stage, step: int) -> None:
        self._at.step += 1
        lot = f"{self._seed} {self._at.step} {self._team.process_index}"
        torch.manual_seed(Random(lot).getrandbits(63))  # So a resumed run has the same dropout.
        batch = stage.batch(step, self._seed)
        loss = updater.update(batch, stage.rate(step))
        if not math.isfinite(loss):
            raise InputError(f"Training diverged at step {self._at.step}. Lower the learning rate.")
        self._at.losses.append(loss)
        if stage.is_first_epoch(step):
            self.findings.examples += len(batch)
            self.findings.examples_cut += sum(sample.input.tokens_cut > 0 for sample in batch)
            self.findings.tokens_cut += sum(sample.input.tokens_cut for sample in batch)

    def _check(self, plan: Plan) -> float | None:
        if not plan.dev_score:
            return None
        self._report(plan, "Scoring on dev")
        score = 0.0
        if self._team.is_main_process:
            with torch.no_grad():
                score = plan.dev_score(Network(plan.weights.eval(), self._hardware))
        (score,) = broadcast_object_list([score])
        if not self._at.best or score > self._at.best[0]:
            self._at.best = score, self._at.step
            if self._team.is_main_process:
                self._store.save_best(plan.weights, self._at.step)
        self._team.wait_for_everyone()
        return score

    def _draw(self, plan: Plan, stage: Stage, score: float | None) -> None:
        point = Point(plan.name, stage.name, self._at.step, fmean(self._at.losses), score)
        self._at.losses.clear()
        self.findings.history.append(point)
        self._watcher.history(self.findings.history)

    def _report(self, plan: Plan, doing: str) -> None:
        note = f"{plan.name.capitalize()} model: {doing.lower()}"
        self._watcher.progress(self._before + self._at.step, self._total, note)

    def _save(self, optimizer: torch.optim.Optimizer | None) -> None:
        self.tick()
        if self._team.is_main_process:
            self._store.save(self._at, optimizer)
            self._watcher.saved()
        self._last_save = time.monotonic()
