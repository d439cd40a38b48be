from django.urls import path
from django.views.generic import TemplateView

urlpatterns = [path("jobs/", TemplateView.as_view(template_name="base.html"), name="jobs")]
