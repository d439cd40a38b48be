"""NLTK's Porter stemmer, without the rest of NLTK.

Published ROUGE figures rest on this variant: Snowball's two move scores by about 0.1. But NLTK's
`__init__` files load SciPy and scikit-learn, at 1.6 s and 200 MB, so they are skipped.
"""

import builtins
from collections.abc import Callable, Sequence
from functools import cache
from importlib.machinery import SourceFileLoader
from importlib.metadata import distribution
from types import ModuleType, SimpleNamespace
from typing import Any


@cache
def stemmer() -> Callable[[str], str]:
    return _load("nltk.stem.porter").PorterStemmer().stem


def _load(name: str) -> ModuleType:
    """Run one module of NLTK outside `sys.modules`, so that `import nltk` still works as ever."""
    path = distribution("nltk").locate_file(f"{name.replace('.', '/')}.py")
    module = ModuleType(name)
    vars(module)["__builtins__"] = vars(builtins) | {"__import__": _import}
    SourceFileLoader(name, str(path)).exec_module(module)
    return module


def _import(name: str, globals: Any, locals: Any, names: Sequence[str], level: int) -> object:
    if name == "nltk":
        return SimpleNamespace(**{each: _load(f"nltk.{each}") for each in names})
    if name.startswith("nltk."):
        return _load(name)
    return __import__(name, globals, locals, names, level)
