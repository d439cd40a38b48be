from tests.modeling.audit.samples import finding, product, prose


def products(references, split=lambda key: "train" if key < 6 else "test"):
    pairs = [[("Why?", prose((key, n))) for n in range(8)] for key in range(12)]
    return [product(key, pairs[key], references(key), split(key)) for key in range(12)]


def test_references_that_all_say_the_same_are_a_problem():
    examples = products(lambda key: [f"{prose('stock')} {prose((key, w), 3)}" for w in "xy"])
    found = finding("baselines", examples)
    assert found.verdict == "problem"
    assert "the same train reference" in found.sentence
    assert "100% of what one writer" in found.sentence


def test_particular_references_are_fine():
    found = finding("baselines", products(lambda key: [prose(("own", key))] * 2))
    assert found.verdict == "fine"
    # No reference is scored against itself.
    assert [(row.examples, row.rouge1) for row in found.scores[2:]] == [(11, 0), (12, 100)]


def test_with_one_reference_each_a_fixed_limit_holds():
    found = finding("baselines", products(lambda key: [prose((key, 0))]))
    assert found.verdict == "problem"
    assert "the first 15 words, scores 100.0/100.0/100.0" in found.sentence
    assert finding("baselines", products(lambda key: [prose((key, 7))])).verdict == "fine"


def test_a_held_out_reference_is_never_the_baseline():
    found = finding("baselines", products(lambda _: [prose("stock")], split=lambda _: "test"))
    assert (found.verdict, len(found.scores)) == ("fine", 2)
