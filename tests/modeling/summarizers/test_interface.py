import subprocess
import sys

import pytest

from modeling.embeddings import DEFAULT_ENCODER
from modeling.errors import InputError
from modeling.summarizers import find_system, running
from modeling.summarizers.base import Lesson, Summarizer
from modeling.summarizers.settings import Settings
from tests.modeling.pairs import pair, source

BERT = find_system("lexrank-bert").settings_type


class Spy(Summarizer):
    settings_type = Settings

    def fit(self, lessons, progress):
        self.lessons = list(lessons)

    def summarize(self, inputs):
        self.inputs = list(inputs)  # reads ahead, as a system that batches does
        yield from ({"a": a[0]} for a, _ in self.inputs)


def test_a_system_sees_text_alone_and_only_trains_references():
    train = pair(source("1", "One.", name="Ritz"), source("2", "Two."), "train", a=["Seen."])
    test = pair(source("3", "Three."), source("4", "Four."), "test", a=["Secret."])
    spy = Spy()
    running.fit(spy, [train, test])
    results = list(running.summarize(spy, [train, test], 2))
    assert spy.lessons == [Lesson((("One.",), ("Two.",)), train.references)]
    assert spy.inputs == [(("One.",), ("Two.",)), (("Three.",), ("Four.",))]
    assert results == [(train, {"a": "One."}), (test, {"a": "Three."})]


def test_listing_systems_loads_no_numerical_library():
    program = (
        "import sys; from modeling.summarizers import SYSTEMS;"
        "[system.settings_type.options() for system in SYSTEMS.values()];"
        "print({'numpy', 'sklearn', 'torch'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"


def test_only_the_operator_chooses_a_model():
    assert BERT.parse({}).encoder == DEFAULT_ENCODER
    assert BERT.parse({"encoder": "mine"}, from_operator=True).encoder == "mine"
    with pytest.raises(InputError, match="only by command"):
        BERT.parse({"encoder": "mine"})


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"common_words": "0"}, "common_words.*greater than or equal to 1"),
        ({"max_similarity": "nan"}, "max_similarity"),
        ({"beams": 4}, "no setting beams. It has: contrastive_words"),
    ],
)
def test_bad_settings_are_named(values, message):
    with pytest.raises(InputError, match=message):
        BERT.parse(values)


def test_an_unknown_system_lists_the_known():
    with pytest.raises(InputError, match="lexrank-tfidf, lexrank-bert"):
        find_system("lexrank")
