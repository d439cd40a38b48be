"""Signs that a text was not written by the person who submitted it."""
