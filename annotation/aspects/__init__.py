"""Grouping the sentences of a project by aspect."""
