from django.urls import include, path

from sumbench import views

handler400 = views.bad_request

urlpatterns = [
    path("healthz", views.health, name="health"),
    path("", include("annotation.urls")),
    path("", include("benchmark.urls")),
]
