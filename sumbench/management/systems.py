"""Command options for choosing a system and giving it settings."""

from argparse import SUPPRESS
from collections import defaultdict
from typing import Any

from django.core.management.base import CommandParser

from modeling.parts import PRODUCT_KINDS
from modeling.summarizers import SYSTEMS, find_system
from modeling.summarizers.base import Summarizer
from modeling.summarizers.learner import Learner
from modeling.summarizers.settings import Option

# Keeps a setting apart from a command's own option of the same name.
_PREFIX = "setting_"
_METAVARS = {"integer": "N", "number": "X", "string": "TEXT", "boolean": "true|false"}


def add_arguments(parser: CommandParser, *, for_training: bool) -> None:
    systems = [s for s in SYSTEMS.values() if issubclass(s, Learner) or not for_training]
    names = ", ".join(system.name for system in systems)
    parser.add_argument("--system", required=for_training, metavar="NAME", help=names)
    takers: dict[str, dict[str, Option]] = defaultdict(dict)
    for system in systems:
        for option in system.settings_type.options():
            takers[option.name][system.name] = option
    groups: dict[str, Any] = {}  # one for each set of systems, so that no option has to list them
    for name, options in takers.items():
        option = next(iter(options.values()))
        title = f"settings of {', '.join(options)}"
        if title not in groups:
            groups[title] = parser.add_argument_group(title)
        is_idle = _only_for_training(option) and not for_training
        groups[title].add_argument(
            f"--{name.replace('_', '-')}",
            dest=_PREFIX + name,
            metavar="|".join(map(str, option.choices or [_METAVARS[option.type]])),
            help=SUPPRESS if is_idle else _help(option, options).replace("%", "%%"),
        )


def given_settings(options: dict[str, Any]) -> dict[str, Any]:
    return {
        name.removeprefix(_PREFIX): value
        for name, value in options.items()
        if name.startswith(_PREFIX) and value is not None
    }


def build(options: dict[str, Any]) -> Summarizer:
    system = find_system(options["system"])
    return system(system.settings_type.parse(given_settings(options), from_operator=True))


def _only_for_training(option: Option) -> bool:
    """Free text, as a model's name or a prompt, also bears on a model that runs as it is."""
    return option.trains and (option.type != "string" or bool(option.choices))


def _help(option: Option, by_system: dict[str, Option]) -> str:
    examples = "products" if option.kind in PRODUCT_KINDS else "pairs"
    only = f" For {examples} only." if option.kind else ""
    title = "" if option.title.lower() == option.name.replace("_", " ") else f"{option.title}. "
    systems: dict[str, list[str]] = defaultdict(list)
    for system, own in by_system.items():
        systems[_meaning(own)].append(system)
    if len(systems) == 1:
        return f"{title}{_meaning(option)}{only}"
    meanings = (f"For {', '.join(names)}: {meaning}" for meaning, names in systems.items())
    return f"{title}{' '.join(meanings)}{only}"


def _meaning(option: Option) -> str:
    default = "" if option.default in (None, "") else f" Default: {option.default}."
    return option.description + default
