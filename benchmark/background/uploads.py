from benchmark.models import Upload
from benchmark.uploads import waiting
from jobs.registry import job
from jobs.running import JobContext
from modeling.errors import InputError


@job(waiting.CHECK)
def check(context: JobContext, *, upload_id: int) -> None:
    waiting.check(_find(upload_id), context.progress)


@job(waiting.STORE)
def store(context: JobContext, *, upload_id: int, names: list[str], accept_faults: bool) -> None:
    waiting.store(_find(upload_id), names, accept_faults=accept_faults, progress=context.progress)


def _find(upload_id: int) -> Upload:
    if found := Upload.objects.filter(pk=upload_id).first():
        return found
    raise InputError("This upload has been discarded.")
