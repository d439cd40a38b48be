"""What a network is taught, and how far it is from having learnt it."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor

from modeling.networks.attention import as_bias
from modeling.networks.inputs import Batch, Encoded, padded
from modeling.networks.network import Network

_PADDING = -100  # which cross_entropy ignores


@dataclass(frozen=True, slots=True)
class Sample:
    input: Encoded
    targets: list[list[int]]  # They share one pass of the encoder.
    seeds: tuple[bool, ...] = ()  # for each passage that was not cut


@dataclass(frozen=True)
class Objective:
    label_smoothing: float = 0.0
    seed_weight: float = 0.0  # of the classifier's loss beside the summary's
    seed_rarity: float = 1.0  # other pairs for each seed

    def loss(self, network: Network, part: Sequence[Sample], whole: Sequence[Sample]) -> Tensor:
        """Return a part's share of the whole batch's loss, so that any split sums to the same."""
        device = network.hardware.device
        encoding = network.encode(Batch.of([sample.input for sample in part], device))
        labels, tokens, positions = (table.to(device) for table in _packed(network, part))
        bias = as_bias(_sees(positions), network.hardware.dtype)
        bias = network.decoder.biased(bias, positions, positions)
        logits = network.head(network.decode(tokens, positions, bias, network.memorize(encoding)))
        summed = F.cross_entropy(
            logits.flatten(0, 1).float(),
            labels.flatten(),
            reduction="sum",
            label_smoothing=self.label_smoothing,
        )
        loss = summed / sum(len(target) for sample in whole for target in sample.targets)
        if encoding.seed_logits is None:
            return loss
        pairs = sum(len(sample.seeds) for sample in whole)
        return loss + self.seed_weight * self._seed_loss(encoding.seed_logits, part) / pairs

    def _seed_loss(self, logits: Tensor, part: Sequence[Sample]) -> Tensor:
        labels = padded([sample.seeds for sample in part], _PADDING).to(logits.device)
        weights = (labels == 0) + (labels == 1) * self.seed_rarity
        is_seed = (labels == 1).float()
        return F.binary_cross_entropy_with_logits(logits, is_seed, weights, reduction="sum")


def _packed(network: Network, samples: Sequence[Sample]) -> tuple[Tensor, Tensor, Tensor]:
    """Lay each input's targets end to end, with positions that restart."""
    targets, start = [sample.targets for sample in samples], network.start_token
    labels = [[token for target in own for token in target] for own in targets]
    tokens = [[token for target in own for token in (start, *target[:-1])] for own in targets]
    positions = [[place for target in own for place in range(len(target))] for own in targets]
    return padded(labels, _PADDING, 16), padded(tokens, start, 16), padded(positions, 0, 16)


def _sees(positions: Tensor) -> Tensor:
    """A token sees itself, and as many before it as its position says."""
    places = torch.arange(positions.shape[1], device=positions.device)
    back = places[:, None] - places
    return (back >= 0) & (back <= positions[..., None])
