"""Models of LED-base's shapes with random weights, and inputs for them. None needs a download."""

import time
from collections.abc import Callable, Sequence
from random import Random
from typing import Any

import torch
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from transformers import BartConfig, BartForConditionalGeneration, PreTrainedTokenizerFast

from modeling.networks import longformer
from modeling.networks.additions import Addition
from modeling.networks.hardware import detect
from modeling.networks.inputs import Batch, Encoded
from modeling.networks.weights import Weights

VOCABULARY, SUMMARY_TOKENS = 50_265, 128
DECODING = {
    "beams": 4,
    "no_repeat": 3,
    "length_penalty": 2.0,
    # Every summary is as long as the others, on every side.
    **dict.fromkeys(["min_tokens", "common_min_tokens", "max_tokens"], SUMMARY_TOKENS),
}


def bart_base() -> Weights:
    specials = {"bos_token": "<s>", "pad_token": "<pad>", "eos_token": "</s>", "unk_token": "<unk>"}
    words = [*specials.values(), *(f"w{number}" for number in range(4, VOCABULARY))]
    splitter = Tokenizer(models.WordLevel({word: n for n, word in enumerate(words)}, "<unk>"))
    splitter.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    splitter.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    sizes = {"layers": 6, "attention_heads": 12, "ffn_dim": 3072}
    both = {f"{side}_{k}": v for side in ("encoder", "decoder") for k, v in sizes.items()}
    torch.manual_seed(0)
    model = BartForConditionalGeneration(BartConfig(vocab_size=VOCABULARY, d_model=768, **both))
    return Weights(PreTrainedTokenizerFast(tokenizer_object=splitter, **specials), model)


def led_base(*wanted: Addition) -> Weights:
    bart = bart_base()
    return Weights(bart.tokenizer, longformer.led_from_bart(bart.model), wanted)


def words(random: Random, count: int) -> str:
    return " ".join(f"w{random.randrange(4, VOCABULARY)}" for _ in range(count))


def passages(random: Random, tokens: int, each: int = 50) -> tuple[str, ...]:
    """Make up passages that come to so many tokens, with the start and end token of each."""
    whole, rest = divmod(tokens, each)
    return tuple(words(random, size - 2) for size in [each] * (whole - 1) + [each + rest])


def mixed(random: Random, count: int, around: int) -> list[int]:
    """Lengths spread evenly over 40% to either side, in random order."""
    lengths = [round(around * (0.6 + 0.8 * (n + 0.5) / count)) for n in range(count)]
    return random.sample(lengths, count)


def stock_inputs(weights: Weights, inputs: Sequence[Encoded]) -> dict[str, Any]:
    batch = Batch.of(inputs, weights.model.device)
    given = {
        "input_ids": batch.tokens.masked_fill(~batch.is_token, weights.model.config.pad_token_id),
        "attention_mask": batch.is_token.long(),
    }
    if weights.config.model_type == "led":
        given["global_attention_mask"] = batch.is_start.long()
    return given


def for_stock_decoding(weights: Weights) -> Weights:
    hardware = detect()
    return weights.to(hardware.device, hardware.dtype)


def seconds(work: Callable[..., object], *arguments: Any) -> float:
    started = time.perf_counter()
    work(*arguments)
    if torch.cuda.is_available():
        torch.cuda.synchronize()
    return time.perf_counter() - started
