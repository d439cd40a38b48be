from django.urls import include, path

from annotation.views import aspects, imports, jobs

project_pages = [*imports.urlpatterns, *aspects.urlpatterns, *jobs.urlpatterns]

urlpatterns = [
    path("projects/<slug:slug>/", include(project_pages)),
]
