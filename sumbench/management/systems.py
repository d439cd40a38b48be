"""Command options for choosing a system and giving it settings."""

from collections import defaultdict
from typing import Any

from django.core.management.base import CommandParser

from modeling.parts import PRODUCT_KINDS
from modeling.summarizers import SYSTEMS, find_system
from modeling.summarizers.base import Summarizer

# Keeps a setting apart from a command's own option of the same name.
_PREFIX = "setting_"


def add_arguments(parser: CommandParser) -> None:
    parser.add_argument("--system", required=True, metavar="NAME", help=", ".join(SYSTEMS))
    takers = defaultdict(list)
    for system in SYSTEMS.values():
        for option in system.settings_type.options():
            takers[option.name].append((system.name, option))
    group = parser.add_argument_group("settings of the systems")
    for name, [(_, option), *_] in takers.items():
        uses = ", ".join(s if o.default is None else f"{s}: {o.default}" for s, o in takers[name])
        examples = "products" if option.kind in PRODUCT_KINDS else "pairs"
        only = f" For {examples} only." if option.kind else ""
        group.add_argument(
            f"--{name.replace('_', '-')}",
            dest=_PREFIX + name,
            metavar=option.type.upper(),
            help=f"{option.title}. {option.description}{only} ({uses})".replace("%", "%%"),
        )


def build(options: dict[str, Any]) -> Summarizer:
    system = find_system(options["system"])
    given = {
        name.removeprefix(_PREFIX): value
        for name, value in options.items()
        if name.startswith(_PREFIX) and value is not None
    }
    return system(system.settings_type.parse(given, from_operator=True))
