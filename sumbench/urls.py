from django.urls import include, path

from annotation.views import api_reference
from sumbench import views

handler400 = views.bad_request
handler500 = views.server_error

urlpatterns = [
    path("healthz", views.health, name="health"),
    path("", include("annotation.urls")),
    path("", include("benchmark.urls")),
    path("api/", include(api_reference)),  # It takes whatever is left under /api/.
]
