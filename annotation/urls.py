from django.urls import include, path

from annotation.views import (
    accounts,
    aspects,
    crowd,
    crowd_workers,
    imports,
    items,
    jobs,
    pairs,
    pay,
    people,
    person,
    project_settings,
    projects,
    review,
    seeds,
    tasks,
    tokens,
    work,
    writing,
)

areas = [
    tasks,
    work,
    writing,
    imports,
    items,
    pairs,
    aspects,
    seeds,
    people,
    person,
    pay,
    crowd,
    review,
    jobs,
    project_settings,
]

urlpatterns = [
    path("api/", include("annotation.api.urls")),
    path("", projects.index, name="projects"),
    path("new/", projects.new, name="project_new"),
    path("projects/<slug:slug>/", projects.overview, name="project"),
    *(path("projects/<slug:slug>/", include(area)) for area in areas),
    *accounts.urlpatterns,
    *crowd_workers.urlpatterns,
    *tokens.urlpatterns,
]
