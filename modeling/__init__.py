"""Text, formats, aspects, summarizers and statistics. Needs neither Django nor Celery."""
