from contextlib import suppress
from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_delete

from annotation.signals import dataset_imported


class BenchmarkConfig(AppConfig):
    name = "benchmark"

    def ready(self) -> None:
        from benchmark import task_types  # Models cannot be imported while the apps load.
        from benchmark.checkpoints import pruning

        task_types.register()
        post_delete.connect(pruning.after_removal, sender="benchmark.Checkpoint")
        dataset_imported.connect(freeze_imported)


def freeze_imported(project: Any, **_: Any) -> None:
    """Make a finished dataset ready for models as soon as it is imported."""
    from benchmark import versions  # Models cannot be imported while the apps load.

    # Every example may bridge two splits. The import still stands, and a freeze by page says why.
    with suppress(versions.NothingFinished):
        versions.freeze(project)
