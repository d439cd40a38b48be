"""The task browser: every task of a project, searched and filtered."""
