from benchmark.models.checkpoints import Checkpoint
from benchmark.models.runs import Output, Run
from benchmark.models.scores import Board, Score, Standing, Verdict
from benchmark.models.studies import Study, Trial
from benchmark.models.uploads import Upload
from benchmark.models.versions import Entry, Omission, Terms, Version

__all__ = [
    "Board",
    "Checkpoint",
    "Entry",
    "Omission",
    "Output",
    "Run",
    "Score",
    "Standing",
    "Study",
    "Terms",
    "Trial",
    "Upload",
    "Verdict",
    "Version",
]
