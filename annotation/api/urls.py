"""The API of `annotation`, under /api/."""

from django.urls import include, path

from annotation.api import (
    jobs,
    work,
)

# Each area's `urlpatterns` lie under /api/projects/<slug>/. The reference keeps this order.
areas = [
    jobs,
]

urlpatterns = [
    path("projects/<slug:slug>/stages/<slug:stage>/", include(work)),
    *(path("projects/<slug:slug>/", include(area)) for area in areas),
]
