"""A model's weights and tokenizer, as they are loaded, trained and saved."""

import shutil
from collections.abc import Collection
from functools import partial
from pathlib import Path
from typing import Any

from modeling import hub  # First, since it configures the hub's client.

# isort: split
from safetensors.torch import load_file, save_file
from torch import nn
from transformers import AutoConfig, AutoModelForSeq2SeqLM

from modeling.errors import InputError
from modeling.networks import additions, longformer
from modeling.networks.additions import Addition
from modeling.networks.families import FAMILIES

_ADDITIONS_FILE = "additions.safetensors"


class Weights(nn.Module):
    def __init__(self, tokenizer: Any, model: Any, wanted: Collection[Addition] = ()) -> None:
        super().__init__()
        self.tokenizer, self.model, self.config = tokenizer, model, model.config
        self.additions = additions.make(model, wanted)
        self.note = ""  # for the record, where the model is not just what its name says
        self.eval()

    @classmethod
    def pretrained(cls, name: str, wanted: Collection[Addition] = (), *, led: bool) -> "Weights":
        families = ("led", "bart") if led else tuple(FAMILIES)
        tokenizer, model = hub.load(partial(_read, families), name, role="model")
        if not led or model.config.model_type == "led":
            return cls(tokenizer, model, wanted)
        tokenizer.model_max_length = longformer.LENGTH
        weights = cls(tokenizer, longformer.led_from_bart(model), wanted)
        weights.note = "The model is a BART, so an LED was made from it."
        return weights

    @classmethod
    def trained(cls, folder: Path, wanted: Collection[Addition] = ()) -> "Weights":
        try:
            # Never by `hub.load`, which would take a missing folder for a name on the hub.
            access = {"local_files_only": True, "trust_remote_code": False}
            weights = cls(*_read(FAMILIES, str(folder.resolve(strict=True)), **access), wanted)
            if wanted:
                weights.additions.load_state_dict(load_file(folder / _ADDITIONS_FILE))
        except Exception as error:  # the loaders share no base class
            raise InputError(f"Cannot load the weights in {folder}: {hub.cause(error)}") from error
        return weights

    def save(self, folder: Path) -> None:
        """Write a folder that transformers loads too."""
        self.model.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)
        if self.additions:
            save_file(self.additions.state_dict(), folder / _ADDITIONS_FILE)
        for path in folder.glob("*.safetensors"):  # They are made for their owner's eyes only.
            shutil.copymode(folder / "config.json", path)


def _read(families: Collection[str], name: str, **options: Any) -> tuple[Any, Any]:
    family = AutoConfig.from_pretrained(name, **options).model_type
    if family not in families:
        raise OSError(f"it is a {family} model, and this system takes: {', '.join(families)}")
    return hub.read(AutoModelForSeq2SeqLM, name, use_safetensors=True, **options)
