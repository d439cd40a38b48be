"""Downloads of a study's results and judgments."""

from django.http import HttpRequest, HttpResponse
from django.urls import path

from annotation.access import ANALYSTS, project_page
from annotation.models import Member
from benchmark import downloads, loading


@project_page(ANALYSTS)
def tables(
    request: HttpRequest, member: Member, number: int, study_id: int, name: str, format: str
) -> HttpResponse:
    return downloads.study_tables(loading.study(member, number, study_id), name, format)


@project_page(ANALYSTS)
def plot(
    request: HttpRequest, member: Member, number: int, study_id: int, name: str
) -> HttpResponse:
    return downloads.study_plot(loading.study(member, number, study_id), name)


@project_page(ANALYSTS)
def judgments(request: HttpRequest, member: Member, number: int, study_id: int) -> HttpResponse:
    return downloads.study_judgments(loading.study(member, number, study_id))


urlpatterns = [
    path("studies/<int:study_id>/tables/<slug:name>.<slug:format>", tables, name="study_tables"),
    path("studies/<int:study_id>/plots/<slug:name>.pdf", plot, name="study_plot"),
    path("studies/<int:study_id>/judgments.zip", judgments, name="study_judgments"),
]
