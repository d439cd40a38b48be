"""The kinds of job. Apps declare theirs with `@job` in `background.py` or `background/`."""

import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any, TypeVar

from django.apps import apps
from django.utils.module_loading import module_has_submodule

from jobs.models import Queue

Function = Callable[..., dict[str, Any] | None]
F = TypeVar("F", bound=Function)


@dataclass(frozen=True)
class Kind:
    function: Function
    queue: Queue
    stays_warm: bool


_kinds: dict[str, Kind] = {}


def job(name: str, *, queue: str = Queue.CPU, stays_warm: bool = False) -> Callable[[F], F]:
    """Register `function(context, **arguments)`. It may run again, so make it idempotent.

    With `stays_warm`, its process and all that it has loaded wait for the next job of this kind.
    """
    if stays_warm and queue != Queue.GPU:
        raise ValueError("A worker keeps one warm process, so it needs a queue with one place.")

    def register(function: F) -> F:
        if name in _kinds:
            raise ValueError(f"Two jobs are named {name!r}.")
        _kinds[name] = Kind(function, Queue(queue), stays_warm)
        return function

    return register


def find(name: str) -> Kind:
    _discover()
    return _kinds[name]


@cache
def _discover() -> None:
    for app in apps.get_app_configs():
        if module_has_submodule(app.module, "background"):
            package = import_module(f"{app.name}.background")
            for module in pkgutil.iter_modules(getattr(package, "__path__", [])):
                import_module(f"{package.__name__}.{module.name}")
