from typing import Any

from annotation.corpus import uploads
from annotation.workflows import WORKFLOWS
from jobs.registry import job
from jobs.running import JobContext


@job(uploads.JOB)
def import_upload(context: JobContext, *, import_id: int) -> dict[str, Any]:
    record = uploads.run(import_id, context.progress)
    noun = WORKFLOWS[record.project.workflow].words.document
    context.log(f"New {noun}s: {record.documents:,}. Rows skipped: {record.skipped:,}.")
    return {"entities": record.entities, "documents": record.documents, "skipped": record.skipped}
