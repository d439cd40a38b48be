"""Jobs of the annotation app. Every module here is found by `jobs.registry`."""
