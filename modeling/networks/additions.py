"""The weights that the papers add to a pretrained model. Importing this does not import torch."""

from collections.abc import Collection
from copy import deepcopy
from enum import StrEnum
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from torch import nn


class Addition(StrEnum):
    ENTITY_TYPES = "entity_types"  # CoCoSum: which of two entities a token is about
    SEED_HEAD = "seed_head"  # DedupLED: whether a passage is a seed pair
    SEED_FOCUS = "seed_focus"  # the decoder attends to a passage in proportion to that chance
    PASSAGE_ATTENTION = "passage_attention"  # HierLED: the decoder attends to whole passages


def make(model: Any, wanted: Collection[Addition]) -> "nn.ModuleDict":
    """Each starts at no effect, so that training starts from the pretrained model."""
    from torch import nn

    width, made = model.config.d_model, nn.ModuleDict()
    if Addition.ENTITY_TYPES in wanted:
        made[Addition.ENTITY_TYPES] = nn.Embedding(2, width)
        nn.init.zeros_(made[Addition.ENTITY_TYPES].weight)
    if Addition.SEED_HEAD in wanted:
        layers = nn.LayerNorm(width), nn.Linear(width, width), nn.GELU(), nn.Linear(width, 1)
        made[Addition.SEED_HEAD] = nn.Sequential(*layers)
    if Addition.SEED_FOCUS in wanted:
        made[Addition.SEED_FOCUS] = nn.Identity()  # It has no weights of its own.
    if Addition.PASSAGE_ATTENTION in wanted:
        copies = [deepcopy(layer.encoder_attn) for layer in model.base_model.decoder.layers]
        for attention in copies:
            nn.init.zeros_(attention.out_proj.weight)
            nn.init.zeros_(attention.out_proj.bias)
        made[Addition.PASSAGE_ATTENTION] = nn.ModuleList(copies)
    return made
