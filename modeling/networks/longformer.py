"""Making an LED from a BART, as LED-base was made (Beltagy et al., 2020)."""

import re
from collections.abc import Iterator
from typing import Any

from torch import Tensor
from transformers import LEDConfig, LEDForConditionalGeneration

LENGTH, WINDOW = 16384, 1024

_BART_POSITION_OFFSET = 2
_KEPT = [
    *("vocab_size", "d_model", "activation_function", "dropout", "tie_word_embeddings"),
    *("encoder_layers", "encoder_attention_heads", "encoder_ffn_dim"),
    *("decoder_layers", "decoder_attention_heads", "decoder_ffn_dim"),
    *("bos_token_id", "eos_token_id", "pad_token_id", "decoder_start_token_id"),
]
_PROJECTIONS = {"q_proj": "query", "k_proj": "key", "v_proj": "value"}


def led_from_bart(bart: Any) -> Any:
    """Repeat the encoder's positions, and copy its attention for local and for global use."""
    positions = bart.config.max_position_embeddings
    config = LEDConfig(
        **{name: getattr(bart.config, name) for name in _KEPT},
        max_encoder_position_embeddings=LENGTH,
        max_decoder_position_embeddings=positions,
        # No wider than the positions, or a window would hold one position twice.
        attention_window=[min(WINDOW, positions // 2 * 2)] * bart.config.encoder_layers,
    )
    scale = bart.config.d_model**0.5 if bart.config.scale_embedding else 1
    weights = dict(
        pair for name, weight in bart.state_dict().items() for pair in _moved(name, weight, scale)
    )
    return LEDForConditionalGeneration.from_pretrained(None, config=config, state_dict=weights)


def _moved(name: str, weight: Tensor, scale: float) -> Iterator[tuple[str, Tensor]]:
    name = re.sub(r"^model\.", "led.", name)
    attention = re.fullmatch(r"(led\.encoder\..*self_attn)\.(\w+)\.(\w+)", name)
    if "embed_positions" in name:
        # LED does not scale words up. A norm follows, so scaling positions down does the same.
        table = weight[_BART_POSITION_OFFSET:] / scale
        is_encoder = name.startswith("led.encoder")
        yield name, table.repeat(-(-LENGTH // len(table)), 1)[:LENGTH] if is_encoder else table
    elif not attention:
        yield name, weight
    elif attention[2] == "out_proj":
        yield f"{attention[1]}.output.{attention[3]}", weight
    else:
        stem = f"{attention[1]}.longformer_self_attn.{_PROJECTIONS[attention[2]]}"
        yield f"{stem}.{attention[3]}", weight
        yield f"{stem}_global.{attention[3]}", weight.clone()
