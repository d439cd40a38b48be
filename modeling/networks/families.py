"""Reading the modules of a transformers model as our two stacks and an output layer."""

from functools import partial
from typing import Any, NamedTuple

import torch.nn.functional as F
from torch import Tensor, nn

from modeling.networks.hardware import Hardware
from modeling.networks.layers import Attention, FeedForward, Function, Layer, Stack, unchanged
from modeling.networks.linear import Linear


class Parts(NamedTuple):
    encoder: Stack
    decoder: Stack
    head: Function


def cross_attention(hardware: Hardware, module: Any, norm: Function = unchanged) -> Attention:
    """Of BART, LED or PEGASUS."""
    linear = partial(Linear, hardware)
    own, other = linear(module.q_proj), linear(module.k_proj, module.v_proj)
    return Attention(module.num_heads, module.scaling, norm, linear(module.out_proj), own, other)


def _bart_like(model: Any, hardware: Hardware) -> Parts:
    head = Linear(hardware, model.lm_head, bias=model.final_logits_bias[0])
    encoder, decoder = model.base_model.encoder, model.base_model.decoder
    return Parts(_bart_stack(encoder, hardware), _bart_stack(decoder, hardware), head)


def _bart_stack(stack: Any, hardware: Hardware) -> Stack:
    config, table = stack.config, stack.embed_positions
    offset, last = getattr(table, "offset", 0), table.num_embeddings - 1  # Padding may pass it.
    is_scaled = config.model_type != "led" and config.scale_embedding
    return Stack(
        layers=[_bart_layer(layer, hardware) for layer in stack.layers],
        words=_lookup(stack.embed_tokens, scale=config.d_model**0.5 if is_scaled else 1),
        positions=lambda places: _rows(table, (places + offset).clamp(max=last)),
        first_norm=getattr(stack, "layernorm_embedding", unchanged),
        last_norm=getattr(stack, "layer_norm", unchanged),
        norms_first=config.model_type == "pegasus",
        dropout=config.dropout if stack.training else 0,
    )


def _bart_layer(layer: Any, hardware: Hardware) -> Layer:
    linear, own, norm = partial(Linear, hardware), layer.self_attn, layer.self_attn_layer_norm
    feed_forward = FeedForward(
        layer.final_layer_norm, linear(layer.fc1), layer.activation_fn, linear(layer.fc2)
    )
    if led := getattr(own, "longformer_self_attn", None):
        attention = partial(Attention, led.num_heads, led.head_dim**-0.5, norm, linear(own.output))
        local = attention(linear(led.query, led.key, led.value))
        wide = attention(linear(led.query_global), linear(led.key_global, led.value_global))
        return Layer(local, feed_forward, from_starts=wide, reach=led.one_sided_attn_window_size)
    qkv = linear(own.q_proj, own.k_proj, own.v_proj)
    full = Attention(own.num_heads, own.scaling, norm, linear(own.out_proj), qkv)
    if not hasattr(layer, "encoder_attn"):
        return Layer(full, feed_forward)
    cross = cross_attention(hardware, layer.encoder_attn, layer.encoder_attn_layer_norm)
    return Layer(full, feed_forward, cross)


def _t5(model: Any, hardware: Hardware) -> Parts:
    head = Linear(hardware, model.lm_head)
    scale = model.config.d_model**-0.5 if model.config.scale_decoder_outputs else 1
    stacks = _t5_stack(model.encoder, hardware), _t5_stack(model.decoder, hardware)
    return Parts(*stacks, lambda x: head(x * scale))


def _t5_stack(stack: Any, hardware: Hardware) -> Stack:
    first = stack.block[0].layer[0].SelfAttention
    bucket = partial(
        first._relative_position_bucket,
        bidirectional=not first.is_decoder,
        num_buckets=first.relative_attention_num_buckets,
        max_distance=first.relative_attention_max_distance,
    )
    table = first.relative_attention_bias
    return Stack(
        layers=[_t5_layer(block.layer, hardware) for block in stack.block],
        words=_lookup(stack.embed_tokens),
        position_bias=lambda distances: table(bucket(distances)),
        last_norm=stack.final_layer_norm,
        norms_first=True,
        dropout=stack.config.dropout_rate if stack.training else 0,
    )


def _t5_layer(parts: Any, hardware: Hardware) -> Layer:
    linear, own, dense = partial(Linear, hardware), parts[0].SelfAttention, parts[-1].DenseReluDense
    is_gated = hasattr(dense, "wi_0")
    up = linear(dense.wi_0, dense.wi_1) if is_gated else linear(dense.wi)
    feed_forward = FeedForward(parts[-1].layer_norm, up, dense.act, linear(dense.wo), is_gated)
    qkv = linear(own.q, own.k, own.v)
    attention = Attention(own.n_heads, 1.0, parts[0].layer_norm, linear(own.o), qkv)
    if not own.is_decoder:
        return Layer(attention, feed_forward)
    other, norm = parts[1].EncDecAttention, parts[1].layer_norm
    projections = linear(other.o), linear(other.q), linear(other.k, other.v)
    return Layer(attention, feed_forward, Attention(other.n_heads, 1.0, norm, *projections))


def _lookup(table: nn.Embedding, scale: float = 1) -> Function:
    words = partial(_rows, table)
    return words if scale == 1 else lambda tokens: words(tokens) * scale


def _rows(table: nn.Embedding, indices: Tensor) -> Tensor:
    # On a CPU, a dense gradient for a few rows of a large table costs more than a layer does.
    return F.embedding(indices, table.weight, table.padding_idx, sparse=indices.is_cpu)


FAMILIES = {"bart": _bart_like, "led": _bart_like, "pegasus": _bart_like, "t5": _t5}
