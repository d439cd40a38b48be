"""The design and the statistics of human studies."""
