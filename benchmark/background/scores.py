from benchmark.models import Version
from benchmark.scores import asking, updating
from jobs.registry import job
from jobs.running import JobContext


@job(asking.UPDATE)
def update(context: JobContext, *, version_id: int, stamp: str) -> None:
    """The stamp only records what the page saw when it asked."""
    updating.update(Version.objects.get(pk=version_id), context.progress)


@job(asking.METRICS, queue="gpu")
def add_metrics(context: JobContext, *, version_id: int, names: list[str]) -> None:
    updating.add_metrics(Version.objects.get(pk=version_id), names, context.progress)


@job(asking.PLOTS)
def draw_plots(context: JobContext, *, version_id: int, split: str, family: str) -> None:
    from benchmark.scores import figures  # here, since it loads matplotlib

    figures.draw(Version.objects.get(pk=version_id), split, family, context.progress)
