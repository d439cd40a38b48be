"""The API of `benchmark`, under /api/."""

from django.urls import include, path

from benchmark.api import (
    checkpoints,
    compare,
    datasets,
    examples,
    leaderboard,
    outputs,
    runs,
    studies,
)

areas = [datasets, examples, runs, checkpoints, outputs, leaderboard, compare, studies]

urlpatterns = [path("projects/<slug:slug>/", include(area)) for area in areas]
