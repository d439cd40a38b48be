from dataclasses import asdict
from typing import Any

from modeling.summarizers import SYSTEMS
from sumbench.management import base


class Command(base.Command):
    help = "List the summarizers."
    needs_database = False

    def run(self, **options: Any) -> base.Report:
        data = [
            {
                "name": system.name,
                "title": system.title,
                "description": system.description,
                "settings": [asdict(option) for option in system.settings_type.options()],
            }
            for system in SYSTEMS.values()
        ]
        width = max(map(len, SYSTEMS))
        lines = [f"{name:{width}}  {system.description}" for name, system in SYSTEMS.items()]
        return base.Report(data, "\n".join(lines))
