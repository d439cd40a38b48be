import json
import shutil
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import AutoModelForSeq2SeqLM

from modeling.errors import InputError
from modeling.networks.additions import Addition
from modeling.networks.longformer import led_from_bart
from modeling.networks.weights import Weights


@pytest.fixture
def copy(tiny_bart, tmp_path):
    return Path(shutil.copytree(tiny_bart, tmp_path / "copy"))


@pytest.mark.parametrize("is_scaled", [False, True])
def test_an_led_made_from_bart_computes_the_same_within_its_window(tiny_bart, is_scaled):
    bart = AutoModelForSeq2SeqLM.from_pretrained(tiny_bart, scale_embedding=is_scaled)
    tokens = torch.randint(5, 300, (1, 100), generator=torch.manual_seed(0))
    given = {"input_ids": tokens, "decoder_input_ids": tokens[:, :9]}
    led = led_from_bart(bart)
    found = led(**given, global_attention_mask=(tokens < 30).long()).logits
    torch.testing.assert_close(found, bart(**given).logits, atol=2e-3, rtol=0)
    positions = led.led.encoder.embed_positions.weight
    assert torch.equal(positions[:256], positions[-256:])
    assert len(positions) == 16384


def test_saved_weights_load_here_and_in_transformers(tiny_bart, tmp_path):
    weights = Weights.pretrained(tiny_bart, list(Addition), led=True)
    weights.save(tmp_path)
    again = Weights.trained(tmp_path, list(Addition))
    torch.testing.assert_close(again.state_dict(), weights.state_dict())
    assert AutoModelForSeq2SeqLM.from_pretrained(tmp_path).config.model_type == "led"


def test_another_family_is_refused(tiny_t5, tiny_encoder):
    with pytest.raises(InputError, match="it is a t5 model, and this system takes: led, bart"):
        Weights.pretrained(tiny_t5, led=True)
    with pytest.raises(InputError, match="it is a bert model"):
        Weights.pretrained(tiny_encoder, led=False)


def test_pickled_weights_are_not_read(copy):
    torch.save(load_file(copy / "model.safetensors"), copy / "pytorch_model.bin")
    (copy / "model.safetensors").unlink()
    with pytest.raises(InputError, match="safetensors"):
        Weights.pretrained(str(copy), led=False)


def test_missing_weights_are_not_made_up(copy):
    tensors = load_file(copy / "model.safetensors")
    save_file({k: v for k, v in tensors.items() if "fc1" not in k}, copy / "model.safetensors")
    with pytest.raises(InputError, match=r"no weights for .*fc1"):
        Weights.pretrained(str(copy), led=False)


def test_a_folders_own_code_is_not_run(copy):
    (copy / "own.py").write_text(f"open({str(copy / 'ran')!r}, 'w')")
    config = json.loads((copy / "config.json").read_text())
    config["auto_map"] = {"AutoConfig": "own.Config", "AutoModelForSeq2SeqLM": "own.Model"}
    (copy / "config.json").write_text(json.dumps(config))
    assert Weights.pretrained(str(copy), led=False).model.config.model_type == "bart"
    assert not (copy / "ran").exists()


def test_no_kernels_are_taken_from_the_hub(tiny_bart):
    for is_led in (False, True):
        assert not Weights.pretrained(tiny_bart, led=is_led).train().model.use_kernels


def test_a_checkpoint_with_a_part_missing_names_it(copy):
    with pytest.raises(InputError, match=r"additions\.safetensors"):
        Weights.trained(copy, [Addition.SEED_HEAD])
    with pytest.raises(InputError, match="Cannot load the weights in"):
        Weights.trained(copy / "gone")
