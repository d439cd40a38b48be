from benchmark.models import Study
from benchmark.studies import results
from jobs.registry import job
from jobs.running import JobContext
from modeling.errors import InputError


@job(results.JOB)
def work_out(context: JobContext, *, study_id: int, stamp: str) -> None:
    """`stamp` is what was asked for. The results are of all that has come in since, too."""
    from benchmark.studies import findings  # Here, because it loads numpy and matplotlib.

    study = Study.objects.select_related("version__project").filter(pk=study_id).first()
    if study is None:
        raise InputError("This study has been removed.")
    Study.objects.filter(pk=study_id).update(results=findings.compute(study, context.progress))
