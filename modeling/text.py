"""Sentences and words."""

import re

import sentencex

Span = tuple[int, int]

_WORD = re.compile(r"\w+(?:['’]\w+)*")
_ENDS_A_SENTENCE = re.compile(r"[.!?…。！？][\"'”’)]*$")


def sentence_spans(text: str) -> list[Span]:
    """Return where each sentence starts and ends, without the white space around it."""
    spans = []
    for found in sentencex.get_sentence_boundaries("en", text):
        sentence = found["text"]
        if trimmed := sentence.strip():
            start = found["start_index"] + sentence.index(trimmed[0])
            spans.append((start, start + len(trimmed)))
    return spans


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def as_sentence(text: str) -> str:
    """Close a piece with a full stop if need be, so that it can be joined to others."""
    return text if _ENDS_A_SENTENCE.search(text) else f"{text}."


def words(text: str) -> list[str]:
    """Return the lower-cased words of a text, without punctuation."""
    return _WORD.findall(text.lower())


def count_words(text: str) -> int:
    """Count as a word processor does, which is what length limits mean to people."""
    return len(text.split())
