from typing import Any

from annotation.corpus import uploads
from jobs.registry import job
from jobs.running import JobContext


@job(uploads.JOB)
def import_upload(context: JobContext, *, import_id: int) -> dict[str, Any]:
    record = uploads.run(import_id, context.progress)
    context.log(f"Reviews added: {record.documents:,}. Rows skipped: {record.skipped:,}.")
    return {"entities": record.entities, "documents": record.documents, "skipped": record.skipped}
