"""An app of jobs that end, fail, hang and crash on request."""
