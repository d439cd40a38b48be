"""Examples made of random words, so that nothing matches unless a test arranges it."""

from random import Random

from modeling.audit.report import audit
from modeling.examples import Example, Passage, Source


def prose(seed, words=15):
    rng = Random(str(seed))
    return " ".join("".join(rng.choices("bcdfghklmnprtv", k=6)) for _ in range(words))


def product(key, pairs=(), references=(), split="train", raw_summary=""):
    passages = tuple(
        Passage(str(n), answer, question) for n, (question, answer) in enumerate(pairs)
    )
    source = Source(str(key), "", "Toys", passages)
    return Example((source,), {"summary": tuple(references)}, split, raw_summary)


def leaking_product(key, split="train"):
    """Its reference takes the start of each question's first answer."""
    pairs = [(prose((key, q), 4), prose((key, q, a))) for q in range(4) for a in range(3)]
    return product(key, pairs, [" ".join(prose((key, q, 0), 4) for q in range(4))], split)


def finding(check, examples):
    return next(found for found in audit(examples).findings if found.check == check)
