from benchmark.models.runs import Output, Run
from benchmark.models.studies import Study, Trial
from benchmark.models.versions import Entry, Omission, Terms, Version

__all__ = ["Entry", "Omission", "Output", "Run", "Study", "Terms", "Trial", "Version"]
