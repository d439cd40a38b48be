from xml.etree import ElementTree

import pytest

from modeling import plots
from modeling.errors import InputError
from modeling.metrics import rouge
from modeling.summarizers.base import Lesson
from modeling.training import tuning


def words(prefix, count):
    return " ".join(f"{prefix}{n}" for n in range(count))


A, B, SHARED = words("a", 80), words("b", 80), words("s", 20).split()
REFERENCES = {"a": (f"{A} {' '.join(SHARED)}",), "b": (f"{B} {' '.join(SHARED)}",)}
UNWRITTEN = Lesson((), {"a": (), "b": (), "common": ()})


def chosen(trials):
    [one] = (trial for trial in trials if trial.is_chosen)
    return one


def delta_trials():
    def write(delta):  # Each word dropped costs half a point, and lowers the overlap.
        kept = " ".join(SHARED[round(delta * 10) :])
        return [(f"{A} {kept}", f"{B} {kept}"), ("x", "y")]

    return tuning.choose_delta(write, [Lesson((), REFERENCES), UNWRITTEN], "rouge1")


def test_delta_gives_up_a_little_quality_for_less_overlap():
    trials = delta_trials()
    assert [trial.value for trial in trials] == list(tuning.DELTAS)
    assert (trials[0].quality, trials[0].overlap, trials[0].metric) == (100, 10, "ROUGE-1")
    assert chosen(trials).value == 0.2
    assert trials[3].overlap < chosen(trials).overlap
    assert trials[3].quality < 100 - tuning.TOLERANCE < chosen(trials).quality


def test_gamma_is_the_best_and_the_least_of_equals():
    dev = [Lesson((), {"common": ("Kind staff.", "The staff are kind.")}), UNWRITTEN]
    trials = tuning.choose_gamma(
        lambda g: ["Kind staff" if g > 0.3 else "Beds", "Beds"], dev, "rouge1"
    )
    best = chosen(trials)
    assert (best.value, best.overlap, trials[0].overlap) == (0.4, 0, 100)
    assert best.quality == rouge.score("Kind staff", dev[0].references["common"]).rouge1
    assert chosen(tuning.choose_gamma(lambda _: ["Beds"], dev[:1], "rouge1")).value == 0


def test_nothing_is_decoded_without_references():
    with pytest.raises(InputError, match="Give gamma a value"):
        tuning.choose_gamma(None, [Lesson((), REFERENCES)], "rouge1")


def test_the_plot_names_each_value_and_the_chosen_one():
    trials = delta_trials()
    texts = {*ElementTree.fromstring(plots.trade_off(trials)).itertext()}
    assert {"δ = 0", "δ = 0.2 (chosen)", "δ = 0.8", "ROUGE-1 on dev"} < texts
    assert plots.trade_off(trials, "pdf").startswith(b"%PDF")
