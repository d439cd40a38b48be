"""The API of `annotation`, under /api/."""

from django.urls import include, path

from annotation.api import (
    account,
    aspects,
    corpus,
    crowd,
    dashboard,
    imports,
    items,
    jobs,
    lifecycle,
    log,
    pairs,
    pay,
    people,
    products,
    projects,
    quality,
    raw_labels,
    review,
    review_people,
    tasks,
    work,
    writing,
)

# Each area's `urlpatterns` lie under /api/projects/<slug>/. The reference keeps this order.
areas = [
    lifecycle,
    imports,
    corpus,
    pairs,
    aspects,
    products,
    items,
    people,
    crowd,
    quality,
    work,
    review,
    review_people,
    log,
    writing,
    tasks,
    dashboard,
    pay,
    raw_labels,
    jobs,
]

urlpatterns = [
    *account.urlpatterns,
    *projects.urlpatterns,
    *(path("projects/<slug:slug>/", include(area)) for area in areas),
]
