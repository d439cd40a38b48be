"""The task browser."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path

from annotation import access
from annotation.browsing import scanning
from annotation.browsing.filters import Filters, TaskFilterForm
from annotation.models import Member

PAGE_SIZE = 40


class PlaceForm(forms.Form):
    """Where a page starts and, once it is being filled by steps, how far that has got."""

    after = forms.IntegerField(required=False, min_value=0, max_value=access.LARGEST_ID)
    at = forms.IntegerField(required=False, min_value=0, max_value=access.LARGEST_ID)
    shown = forms.IntegerField(required=False, min_value=0, max_value=PAGE_SIZE - 1)


@access.project_page(access.LEADS)
def index(request: HttpRequest, member: Member) -> HttpResponse:
    form, place = TaskFilterForm(member.project, request.GET), PlaceForm(request.GET)
    if not form.is_valid():
        return render(request, "browser/index.html", {"form": form})
    place.is_valid()
    after, at, shown = (place.cleaned_data.get(name) for name in place.fields)
    is_step = at is not None and "HX-Request" in request.headers
    filters, shown = Filters(**form.cleaned_data), (shown or 0) * is_step
    scan = scanning.scan(
        filters,
        after=at if is_step else after,
        limit=PAGE_SIZE - shown,
        reach=scanning.STRETCH if is_step else scanning.GLANCE,
    )
    context = {
        "form": form,
        "filters": filters,
        "scan": scan,
        "shown": shown + len(scan.hits),
        "is_full": shown + len(scan.hits) == PAGE_SIZE,
        "is_first_page": after is None,
        "is_narrowed": form.has_changed(),
        "percent": scanning.percent_seen(filters, scan.cursor or 0),
    }
    return render(request, "browser/rows.html" if is_step else "browser/index.html", context)


urlpatterns = [path("tasks/", index, name="tasks")]
