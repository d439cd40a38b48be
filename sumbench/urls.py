from django.urls import include, path

urlpatterns = [
    path("", include("annotation.urls")),
    path("", include("benchmark.urls")),
]
