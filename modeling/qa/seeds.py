"""Which QA pairs can be seeds, and in what order they are drawn."""

from modeling.text import words


def question_key(question: str) -> str:
    """Questions that differ only in case, spacing or punctuation are the same question."""
    return " ".join(words(question)) or question
