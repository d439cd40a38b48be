"""Small examples for tests, with model-written text."""

from modeling.examples import Example, Passage, Source


def source(key, *texts, name=""):
    return Source(key, name, "", tuple(Passage(f"{key}-{n}", t) for n, t in enumerate(texts)))


def pair(one, other, split="test", *, a=(), b=(), common=()):
    return Example((one, other), {"a": tuple(a), "b": tuple(b), "common": tuple(common)}, split)


def reviews(hotel, count=3):
    """Return reviews that are long enough to know the hotel by."""
    rest = "the room was quiet, the bed was soft, and the staff found us a table for dinner"
    return tuple(f"On night {n} at {hotel} {rest}." for n in range(count))


def hotels(one, other, split):
    both = (source(key, *reviews(key)) for key in (one, other))
    return pair(*both, split, a=["Soft beds and a quiet room."], b=["Noisy."], common=["Kind."])
