from random import Random

import pytest
import torch
from safetensors.torch import load_file

from modeling.errors import InputError
from modeling.networks.hardware import detect
from modeling.networks.weights import Weights
from modeling.training.loop import Plan, Training
from modeling.training.losses import Objective, Sample
from modeling.training.stages import Stage
from modeling.training.watching import Watcher
from tests.fixtures.networks import texts
from tests.modeling.stock import reader_of

# By step. In each stage of four steps, the first check is the better one.
DEV_SCORES = {2: 30.0, 4: 20.0, 6: 15.0, 8: 10.0}


class Killed(BaseException):
    pass


def train(model, folder, *, dies_at_save=None, rate=1e-2, on_check=lambda *_: None):
    saves = []

    def saved():
        saves.append(None)
        if len(saves) == dies_at_save:
            raise Killed

    training = Training(folder, Watcher(saved=saved), detect("float32"), seed=1, save_seconds=0)
    for name in ("first", "second"):
        if training.is_finished(name):
            continue
        weights = Weights.pretrained(model, led=False)
        reader = reader_of(weights, 16)

        def sample(number, random, reader=reader):
            return Sample(reader.input([texts(random, 4)]), [reader.target(texts(Random(0), 1)[0])])

        def dev_score(network, name=name, weights=weights):
            step = 2 + max(
                [p.step for p in training.findings.history if p.model == name and p.dev_rouge1],
                default=0,
            )
            on_check(name, step, weights)
            return DEV_SCORES[step]

        stages = [Stage(title, 5, sample, 4, 2, rate, check_every=2) for title in ("One", "Two")]
        training.run(Plan(name, weights, stages, Objective(), dev_score))
    return training.findings


def saved_weights(folder):
    return {name: load_file(folder / name / "model.safetensors") for name in ("first", "second")}


@pytest.fixture(scope="module")
def whole(tiny_bart, tmp_path_factory):
    folder, checked = tmp_path_factory.mktemp("whole"), {}

    def on_check(name, step, weights):
        checked[name, step] = weights.model.model.shared.weight.detach().cpu().clone()

    return folder, train(tiny_bart, folder, on_check=on_check), checked


def test_the_last_stages_best_step_is_kept(whole):
    folder, findings, checked = whole
    kept = saved_weights(folder)["second"]["model.shared.weight"]
    assert findings.kept_steps == {"first": 6, "second": 6}
    assert torch.equal(kept, checked["second", 6])
    assert not torch.equal(kept, checked["second", 8])


def test_loss_falls_and_cut_input_is_counted_once_an_example(whole):
    _, findings, _ = whole
    assert findings.history[-1].loss < findings.history[0].loss
    assert findings.examples == findings.examples_cut == 2 * 2 * 5
    assert findings.tokens_cut > findings.examples


@pytest.mark.parametrize("dies_at_save", [1, 3, 4, 5, 8, 9, 16, 18])
def test_resuming_gives_the_weights_of_an_unbroken_run(tiny_bart, whole, tmp_path, dies_at_save):
    with pytest.raises(Killed):
        train(tiny_bart, tmp_path, dies_at_save=dies_at_save)
    findings = train(tiny_bart, tmp_path)
    torch.testing.assert_close(saved_weights(tmp_path), saved_weights(whole[0]))
    assert [p.step for p in findings.history] == [p.step for p in whole[1].history]
    assert findings.examples == whole[1].examples


def test_diverging_is_an_error_and_not_a_checkpoint(tiny_bart, tmp_path):
    with pytest.raises(InputError, match="Lower the learning rate"):
        train(tiny_bart, tmp_path, rate=1e30)
    assert not (tmp_path / "first").exists()
