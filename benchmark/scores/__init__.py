"""Stored scores and the leaderboard. Importing this loads neither numpy nor a model."""

from benchmark.models.scores import Label
from benchmark.scores.reading import supported_sentences, values
from benchmark.scores.updating import score_run

__all__ = ["Label", "score_run", "supported_sentences", "values"]
