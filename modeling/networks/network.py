"""The forward pass of an encoder-decoder model, for training and for decoding alike."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

import torch
import torch.nn.functional as F
from torch import Tensor

from modeling.networks.additions import Addition
from modeling.networks.attention import UNSEEN, Windows, as_bias, attend
from modeling.networks.families import FAMILIES, cross_attention
from modeling.networks.hardware import Hardware
from modeling.networks.inputs import Batch
from modeling.networks.layers import Attention, Layer, joined
from modeling.networks.weights import Weights

# Takes a layer's number and its new keys and values, and returns all that it may attend to.
Recall = Callable[[int, Tensor, Tensor], tuple[Tensor, Tensor]]


@dataclass(frozen=True)
class Encoding:
    """What the encoder made of B inputs: states of tokens and, in HierLED, of passages."""

    states: list[Tensor]  # for each level, (B, length, width)
    biases: list[Tensor]  # for each level, (B, length): added to the decoder's scores
    seed_logits: Tensor | None = None  # (B, G)


@dataclass(frozen=True)
class Memory:
    """One level of an encoding, as the decoder attends to it."""

    layers: list[tuple[Tensor, ...]]  # keys and values
    bias: Tensor


class Network:
    """Made with gradients on, it serves one step of training. Otherwise, any number of calls."""

    def __init__(self, weights: Weights, hardware: Hardware) -> None:
        config = weights.model.config
        self.hardware, self.tokenizer, self.config = hardware, weights.tokenizer, config
        self.is_led, self.start_token = config.model_type == "led", config.decoder_start_token_id
        self.encoder, self.decoder, self.head = FAMILIES[config.model_type](weights.model, hardware)
        added = dict(weights.additions.items())
        self._entity_types = added.get(Addition.ENTITY_TYPES)
        self._seed_head = added.get(Addition.SEED_HEAD)
        self._has_focus = Addition.SEED_FOCUS in added
        # For each level of an encoding, each decoder layer's attention to it.
        self._readers = [[layer.cross for layer in self.decoder.layers if layer.cross]]
        if modules := added.get(Addition.PASSAGE_ATTENTION):
            self._readers.append([cross_attention(hardware, module) for module in modules])

    def encode(self, batch: Batch) -> Encoding:
        x = self.encoder.words(batch.tokens)
        if self._entity_types:
            x = x + self._entity_types(batch.entities)
        x = self._encoded(x, batch.is_token, batch if self.is_led else None)
        states, biases, seed_logits = [x], [UNSEEN * ~batch.is_token], None
        if self._seed_head:
            # With the mean, since in BART's weights <s> has one state whatever follows it.
            seed_logits = self._seed_head(_at(x, batch.starts) + _passage_means(x, batch))[..., 0]
            if self._has_focus:
                biases[0] += _focus(seed_logits, batch)
        if len(self._readers) > 1:
            states.append(self._encoded(_passage_means(x, batch), batch.is_passage))
            biases.append(UNSEEN * ~batch.is_passage)
        return Encoding(states, biases, seed_logits)

    def memorize(self, encoding: Encoding) -> list[Memory]:
        memories, dtype = [], self.hardware.dtype
        for level, readers in enumerate(self._readers):
            states = encoding.states[level].to(dtype)
            layers = [tuple(map(Tensor.contiguous, each.split_other(states))) for each in readers]
            memories.append(Memory(layers, encoding.biases[level][:, None, None].to(dtype)))
        return memories

    def decode(
        self,
        tokens: Tensor,  # (B, Q): all that read one input, be they its references or its beams
        positions: Tensor,  # (B or 1, Q)
        bias: Tensor,  # (B, 1 or H, Q, keys): what each sees of the tokens before it
        memories: list[Memory],
        recall: Recall = lambda _, k, v: (k, v),
    ) -> Tensor:
        """Return (B, Q, width), which `head` turns into logits."""
        stack = self.decoder
        x = stack.enter(stack.words(tokens), positions)
        for number, layer in enumerate(stack.layers):
            look_back = partial(_attend_within, layer.attention, bias, partial(recall, number))
            x = stack.residual(x, layer.attention.norm, look_back)
            for readers, memory in zip(self._readers[::-1], memories[::-1], strict=True):
                look_across = partial(_attend_across, readers[number], memory, number)
                x = stack.residual(x, readers[number].norm, look_across)
            x = stack.residual(x, layer.feed_forward.norm, layer.feed_forward)
        return stack.last_norm(x)

    def _encoded(self, x: Tensor, is_real: Tensor, windowed: Batch | None = None) -> Tensor:
        stack, positions = self.encoder, torch.arange(x.shape[1], device=x.device)[None]
        bias = stack.biased(as_bias(is_real[:, None], self.hardware.dtype), positions, positions)
        windows = cache(partial(Windows, windowed, hardware=self.hardware))  # type: ignore[arg-type]
        x = stack.enter(x, positions)
        for layer in stack.layers:
            if windowed:
                look = partial(_attend_as_led, layer, windowed, windows(layer.reach), bias)
            else:
                look = partial(_attend_within, layer.attention, bias, lambda k, v: (k, v))
            x = stack.residual(x, layer.attention.norm, look)
            x = stack.residual(x, layer.feed_forward.norm, layer.feed_forward)
        return stack.last_norm(x)


def _attend_within(
    attention: Attention, bias: Tensor, recall: Callable[..., tuple[Tensor, Tensor]], x: Tensor
) -> Tensor:
    q, k, v = attention.split_own(x)
    return attention.out(joined(attend(q, *recall(k, v), bias, attention.scale)))


def _attend_across(attention: Attention, memory: Memory, layer: int, x: Tensor) -> Tensor:
    k, v = memory.layers[layer]
    return attention.out(attention.read(x, k, v, memory.bias))


def _attend_as_led(layer: Layer, batch: Batch, windows: Windows, bias: Tensor, x: Tensor) -> Tensor:
    local, wide = layer.attention, layer.from_starts
    assert wide
    x = x.to(bias.dtype)
    q, k, v = local.split_own(x)
    near = joined(windows.attend(q, k, v, local.scale))
    k, v = wide.split_other(x)
    far = wide.read(_at(x, batch.starts), k, v, bias)
    rows, _ = batch.passages
    return local.out(near.index_put((rows, batch.starts[batch.passages]), far[batch.passages]))


def _at(x: Tensor, places: Tensor) -> Tensor:
    return x.gather(1, places[..., None].expand(-1, -1, x.shape[2]))


def _focus(seed_logits: Tensor, batch: Batch) -> Tensor:
    """Return each token's log chance of being in a seed. Only the labels teach the classifier."""
    focus = F.logsigmoid(seed_logits.detach()).gather(1, batch.owners)
    focus[:, 0] = 0  # A head that has nothing to look for rests on the first token.
    return focus


def _passage_means(x: Tensor, batch: Batch) -> Tensor:
    owners, is_token = batch.owners[..., None], batch.is_token[..., None].float()
    empty = x.new_zeros(*batch.starts.shape, x.shape[2])
    sums = empty.scatter_add(1, owners.expand_as(x), x * is_token)
    return sums / empty[..., :1].scatter_add(1, owners, is_token).clamp(min=1)
