"""What an interrupted training needs in order to go on, in safetensors files."""

import os
import shutil
from dataclasses import dataclass, field
from pathlib import Path

import torch
from pydantic import TypeAdapter
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from modeling.training.watching import RESUME_FOLDER, Findings


@dataclass
class Position:
    findings: Findings = field(default_factory=Findings)
    finished: list[str] = field(default_factory=list)  # models
    step: int = 0  # of the model in training, through all of its stages
    best: tuple[float, int] | None = None  # dev score and step, within the stage
    losses: list[float] = field(default_factory=list)  # since the last point


_POSITION = TypeAdapter(Position)


class Store:
    def __init__(self, checkpoint: Path) -> None:
        self._folder = checkpoint / RESUME_FOLDER / "training"
        self._state = self._folder / "state.safetensors"

    def position(self) -> Position:
        if not self._state.exists():
            return Position()
        with safe_open(self._state, "pt") as file:
            return _POSITION.validate_json(file.metadata()["position"])

    def save(self, position: Position, optimizer: torch.optim.Optimizer | None = None) -> None:
        tensors = _tensors(optimizer) if optimizer else {}
        self._write(tensors, self._state, {"position": _POSITION.dump_json(position).decode()})
        # Only now, since the state before this one may have pointed to another.
        self._drop_best(but=[position.best[1]] if position.best else [])

    def restore(self, optimizer: torch.optim.Optimizer) -> None:
        weights = _named(optimizer)
        for label, tensor in load_file(self._state).items():
            key, name = label.split("/")
            if key == "weight":
                weights[name].data.copy_(tensor)
            else:
                optimizer.state[weights[name]][key] = tensor.to(weights[name].device, copy=True)

    def save_best(self, weights: nn.Module, step: int) -> None:
        tensors = {name: weight.detach() for name, weight in weights.named_parameters()}
        self._write(tensors, self._best(step))
        stored = self.position().best
        self._drop_best(but=[step, *([stored[1]] if stored else [])])

    def restore_best(self, weights: nn.Module, step: int) -> None:
        best = load_file(self._best(step))
        for name, weight in weights.named_parameters():
            weight.data.copy_(best[name])

    def _best(self, step: int) -> Path:
        return self._folder / f"best-{step}.safetensors"

    def _drop_best(self, *, but: list[int]) -> None:
        for path in set(self._folder.glob("best-*")).difference(map(self._best, but)):
            path.unlink()

    def _write(
        self, tensors: dict[str, Tensor], path: Path, metadata: dict[str, str] | None = None
    ) -> None:
        # In a folder of its own, so that what a kill leaves half written is cleared next time.
        scratch = self._folder / "unfinished"
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir(parents=True)
        save_file(tensors, scratch / path.name, metadata)
        with (scratch / path.name).open("rb") as file:
            os.fsync(file.fileno())
        (scratch / path.name).replace(path)


def _tensors(optimizer: torch.optim.Optimizer) -> dict[str, Tensor]:
    return {
        f"{key}/{name}": tensor
        for name, weight in _named(optimizer).items()
        for key, tensor in {"weight": weight.detach(), **optimizer.state[weight]}.items()
    }


def _named(optimizer: torch.optim.Optimizer) -> dict[str, Tensor]:
    (group,) = optimizer.param_groups
    return dict(zip(group["param_names"], group["params"], strict=True))
