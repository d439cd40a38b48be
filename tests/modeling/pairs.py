"""Small examples for tests, with model-written text."""

from modeling.examples import Example, Passage, Source


def source(key, *texts, name=""):
    return Source(key, name, "", tuple(Passage(f"{key}-{n}", t) for n, t in enumerate(texts)))


def pair(one, other, split="test", *, a=(), b=(), common=()):
    return Example((one, other), {"a": tuple(a), "b": tuple(b), "common": tuple(common)}, split)
