"""The Compare page: summaries of any entities of a corpus, made while someone waits."""
