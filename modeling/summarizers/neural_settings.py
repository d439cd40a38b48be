"""The settings that the encoder-decoder systems share."""

from collections.abc import Mapping
from functools import partial
from typing import Any, Literal, Self

from pydantic import model_validator

from modeling.errors import InputError
from modeling.summarizers.settings import Settings, setting

LED_BASE = "allenai/led-base-16384"
_SHORTEST = "In tokens. The laptop preset takes the median length of the train references."

decoding = partial(setting, is_detail=True)
training = partial(setting, is_detail=True, trains=True)


def model_setting(default: str, description: str) -> Any:
    return setting(default, "Model", description, names_model=True, trains=True)


class NeuralSettings(Settings):
    """A setting left open takes its value from the preset."""

    model: str = model_setting(LED_BASE, "An LED, or a BART to make one from.")
    preset: Literal["laptop", "paper"] = setting(
        "laptop",
        "Preset",
        "Fills the settings left empty. laptop trains within an hour on two cores; "
        "paper wants a GPU.",
        trains=True,
    )
    batch_size: int | None = training(
        None, "Batch size", "Examples in one update, however many fit in memory.", within=(1, 1024)
    )
    learning_rate: float | None = training(
        None, "Learning rate", "At its peak, after the warm-up.", within=(1e-8, 0.1)
    )
    label_smoothing: float | None = training(
        None, "Label smoothing", "The share of a target spread over all tokens.", within=(0, 0.5)
    )
    passage_start: Literal["<s>", "<unk>"] | None = training(
        None,
        "Start of a passage",
        "The token that opens each of LED's passages but the first. "
        "The papers use <s>. A short training learns faster with <unk>.",
    )
    seed: int = training(
        0, "Seed", "Fixes new weights, dropout and the order of examples.", within=(0, 2**31 - 1)
    )
    save_seconds: int = training(
        300, "Save every", "Seconds of work that an interruption can cost.", within=(0, 86400)
    )
    max_input_tokens: int = decoding(
        16384,
        "Longest input",
        "In tokens. Input past this, or past the model's own limit, is cut and counted.",
        within=(16, 16384),
    )
    beams: int = decoding(4, "Beams", "The width of the search.", within=(1, 16))
    min_tokens: int | None = decoding(None, "Shortest summary", _SHORTEST, within=(0, 1023))
    max_tokens: int | None = decoding(None, "Longest summary", "In tokens.", within=(4, 1024))
    common_min_tokens: int | None = decoding(
        None, "Shortest common summary", _SHORTEST, within=(0, 1023), kind="common"
    )
    length_penalty: float | None = decoding(
        None, "Length penalty", "Higher values favour longer summaries.", within=(-5, 5)
    )
    no_repeat: int = decoding(
        3, "No repeats of", "No run of this many tokens comes twice. 0 allows all.", within=(0, 10)
    )
    precision: Literal["auto", "float32"] = decoding(
        "auto", "Precision", "auto computes in bfloat16 where the hardware has it."
    )

    @model_validator(mode="after")
    def _check_lengths(self) -> Self:
        shortest = max(self.min_tokens or 0, self.common_min_tokens or 0)
        if self.max_tokens and shortest > self.max_tokens:
            raise InputError(
                f"The shortest summary ({shortest} tokens) is longer than the longest "
                f"({self.max_tokens}). Change min_tokens or max_tokens."
            )
        return self

    def with_preset(self, preset: Mapping[str, Any]) -> Self:
        """A length that was given wins over the preset's other lengths."""
        values = dict(preset)
        shortest = max(self.min_tokens or 0, self.common_min_tokens or 0)
        longest = values["max_tokens"] = self.max_tokens or max(values["max_tokens"], shortest)
        for name in ("min_tokens", "common_min_tokens"):
            values[name] = min(values[name], longest)
        return self.filled(values)

    def filled(self, values: Mapping[str, Any]) -> Self:
        """Return these settings with the open ones taken from `values`."""
        open_ones = {name: value for name, value in values.items() if getattr(self, name) is None}
        return self.model_copy(update=open_ones)
