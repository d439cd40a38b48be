"""The task engine: hands out slots, takes responses and moves items through their stages.

On SQLite every transaction holds the one write lock. On PostgreSQL rows are locked in a fixed
order, which rules out deadlock: project, desk, item, slots. A search for new work skips locked
slots and never waits, so it may come last in any transaction.
"""
