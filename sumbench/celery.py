"""The Celery app. Its options are the settings that start with CELERY_."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "sumbench.settings")

app = Celery("sumbench", include=["jobs.worker"])
app.config_from_object("django.conf:settings", namespace="CELERY")
