"""The site: settings, URLs, the Celery app and the `sumbench` command."""
