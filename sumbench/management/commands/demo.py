from typing import Any

from annotation.accounts import links
from sumbench.demo import ensure_demo
from sumbench.management import base


class Command(base.Command):
    help = "Add the model-written sample projects, unless they are there."

    def run(self, **options: Any) -> base.Report:
        ensure_demo(links.owner())
        return base.Report(data={}, text="")
