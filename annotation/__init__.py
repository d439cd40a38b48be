"""Projects, members, corpora, the task engine, task types and workflows."""
