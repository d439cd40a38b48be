from django.urls import include, path
from django.views.generic import TemplateView

from annotation.views import aspects, imports, jobs

soon = TemplateView.as_view(template_name="base.html")
project_pages = [*imports.urlpatterns, *aspects.urlpatterns, *jobs.urlpatterns]
project_pages += [path(f"{n}/", soon, name=n) for n in ["pairs", "people", "review", "work", "project_settings"]]

urlpatterns = [
    *[path(f"{n}/", soon, name=n) for n in ["sign_in", "sign_out", "password", "projects"]],
    path("link/<token>/", soon, name="sign_in_link"),
    path("projects/<slug:slug>/", soon, name="project"),
    path("projects/<slug:slug>/", include(project_pages)),
]
