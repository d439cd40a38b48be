"""Timing programs. Each module with a `measure` function runs as `python -m perf NAME`."""
