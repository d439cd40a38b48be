"""Grouping sentences by aspect, with a sentence encoder and a linear head."""
