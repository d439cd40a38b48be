from tests.modeling.audit.samples import finding, product, prose
from tests.modeling.pairs import pair, source

TEXT = prose("repeated")


def test_a_review_in_two_splits_is_found_whatever_its_case_and_punctuation():
    train = pair(source("a", TEXT), source("b", prose(1)), "train")
    test = pair(source("c", prose(2)), source("d", prose(3), TEXT.upper().replace(" ", ",\n")))
    found = finding("duplicates", [train, test])
    [case] = found.cases
    assert (found.verdict, found.count) == ("problem", 1)
    assert (case.example.id, case.note, case.also_in.id) == ("c|d", "review 2 of B", "a|b")


def test_references_count_too():
    examples = [
        product(split, references=[TEXT], split=split) for split in ("train", "dev", "test")
    ]
    found = finding("duplicates", examples)
    assert "1 is in more than one split, which touches 3 examples" in found.sentence


def test_stock_answers_and_repeats_within_a_split_are_fine():
    stock = ("Does it work?", "Yes, it works with the console.")
    examples = [
        product(1, [stock, ("Why?", TEXT)]),
        product(2, [("How?", TEXT)]),
        product(3, [stock], split="test"),
    ]
    assert finding("duplicates", examples).verdict == "fine"


def test_a_short_answer_counts_with_the_same_long_question():
    examples = [product(split, [(TEXT, "Yes.")], split=split) for split in ("train", "test")]
    assert finding("duplicates", examples).verdict == "problem"


def test_one_split_is_not_enough():
    examples = [product(1, [("Why?", TEXT)]), product(2, [("Why?", TEXT)], split="")]
    assert finding("duplicates", examples).verdict == "not enough data"
