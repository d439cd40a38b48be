"""The accuracy targets, with the real encoder."""

import pytest

from modeling.aspects.definitions import Definition, comparable, hotel_aspects
from modeling.aspects.training import count_right, train
from perf.aspects import split


@pytest.fixture(scope="module")
def hotel_labels(shared):
    return split(shared / "aspects" / "hotel_sentences.csv", seed=0)


def share_right(classifier, labels):
    choices = classifier.classify([label.sentence for label in labels])
    return count_right(choices, labels) / len(labels)


def test_with_no_labels(hotel_labels):
    taught, held_out = hotel_labels
    classifier, _ = train(hotel_aspects())
    assert share_right(classifier, taught) >= 0.82
    assert share_right(classifier, held_out) >= 0.82


def test_after_training_on_3000(hotel_labels):
    taught, held_out = hotel_labels
    assert (len(taught), len(held_out)) == (3000, 2012)
    classifier, _ = train(hotel_aspects(), taught)
    assert share_right(classifier, held_out) >= 0.88


def test_no_example_is_a_sentence_of_the_file(hotel_labels):
    def bare(text):
        return "".join(filter(str.isalnum, comparable(text)))

    in_file = {bare(label.sentence) for part in hotel_labels for label in part}
    examples = [example for aspect in hotel_aspects() for example in aspect.examples]
    assert [example for example in examples if bare(example) in in_file] == []


def test_a_description_alone_holds_its_own_beside_aspects_with_examples():
    pets = Definition("pets", "Bringing a dog or cat, and what pets are offered or charged.")
    classifier, _ = train([*hotel_aspects(), pets])
    texts = ["They had a bowl and a bed ready for our dog.", "The shower was cold."]
    assert [choice.aspect for choice in classifier.classify(texts)] == ["pets", "room"]


def test_another_domain_from_descriptions_alone():
    classifier, _ = train(
        [
            Definition("battery", "How long it lasts, and charging."),
            Definition("sound", "Bass, clarity and volume."),
            Definition("comfort", "Fit and weight on the head and ears."),
        ]
    )
    texts = ["Dead after two hours.", "The treble is harsh.", "They pinch my ears."]
    assert [choice.aspect for choice in classifier.classify(texts)] == [*classifier.aspects]
