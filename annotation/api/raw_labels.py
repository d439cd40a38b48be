"""All that was submitted, under pseudonyms."""

from django.http import StreamingHttpResponse
from django.urls import path

from annotation import access, raw_labels
from annotation.api.base import File, ProjectView, endpoint


class Responses(ProjectView):
    roles = access.LEADS

    @endpoint(reply=File(raw_labels.MEDIA_TYPE))
    def get(self) -> StreamingHttpResponse:
        """Download every task with its responses, as they stand now, as JSON Lines."""
        return raw_labels.download(self.project)


urlpatterns = [path("responses.jsonl", Responses.as_view())]
