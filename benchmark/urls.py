from django.urls import URLPattern, URLResolver, include, path

from benchmark.views import examples, leaderboard, runs, studies, study_results, uploads, versions

version_pages = [
    path("", versions.detail, name="version"),
    path("<slug:format>.zip", versions.download, name="version_download"),
    path("examples/", examples.index, name="examples"),
    path("side-by-side/", examples.side_by_side, name="side_by_side"),
    path("runs/", runs.start, name="run_start"),
    path("runs/<int:run_id>/remove/", runs.remove, name="run_remove"),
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
urlpatterns = [path("projects/<slug:slug>/datasets/", include(dataset_pages))]
