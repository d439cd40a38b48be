from django.urls import URLPattern, URLResolver, include, path

from benchmark.views import (
    checkpoints,
    compare,
    examples,
    leaderboard,
    runs,
    studies,
    study_results,
    uploads,
    versions,
)

version_pages = [
    path("", versions.detail, name="version"),
    path("<slug:format>.zip", versions.download, name="version_download"),
    path("examples/", examples.index, name="examples"),
    path("side-by-side/", examples.side_by_side, name="side_by_side"),
    *runs.urlpatterns,
    *checkpoints.urlpatterns,
    *leaderboard.urlpatterns,
    *studies.urlpatterns,
    *study_results.urlpatterns,
]
dataset_pages: list[URLPattern | URLResolver] = [
    path("", versions.index, name="versions"),
    path("freeze/", versions.freeze, name="freeze"),
    path("terms/", versions.terms, name="dataset_terms"),
    *uploads.urlpatterns,
    path("<int:number>/", include(version_pages)),
]
urlpatterns = [
    path("api/", include("benchmark.api.urls")),
    path("projects/<slug:slug>/datasets/", include(dataset_pages)),
    path("projects/<slug:slug>/compare/", include(compare.urlpatterns)),
]
