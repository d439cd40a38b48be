"""One update of the weights, shared among processes and split to fit the memory."""

from collections.abc import Callable, Sequence

import torch
from accelerate.utils import reduce
from torch import Tensor

from modeling.networks.hardware import Budget, Hardware
from modeling.networks.inputs import batches
from modeling.networks.network import Network
from modeling.networks.weights import Weights
from modeling.training import processes
from modeling.training.losses import Objective, Sample

# Tables 9 and 10 of Iso et al. (2022).
_WEIGHT_DECAY, _LONGEST_GRADIENT = 1e-3, 1.0


class Updater:
    def __init__(
        self,
        weights: Weights,
        objective: Objective,
        hardware: Hardware,
        log: Callable[[str], None] = lambda _: None,
    ) -> None:
        self.weights, self._objective, self._hardware = weights, objective, hardware
        self.budget = Budget(hardware.pass_tokens, log)
        named = [item for item in weights.named_parameters() if item[1].requires_grad]
        self._trained = [weight for _, weight in named]
        self.optimizer = torch.optim.AdamW(named, weight_decay=_WEIGHT_DECAY, fused=True)
        # Sparse gradients are added into these, and every process has the same set to sum.
        for weight in self._trained:
            weight.grad = torch.zeros_like(weight)

    def update(self, batch: Sequence[Sample], rate: float) -> float:
        """Return the batch's loss. The result is the same however the batch had to be split."""
        team = processes.team()
        by_length = sorted(batch, key=lambda sample: len(sample.input))
        share = by_length[team.process_index :: team.num_processes]
        loss = self.budget.spend(
            lambda tokens: self._accumulate(share, batch, tokens),
            longest=len(by_length[-1].input),
            total=len(by_length[-1].input) * len(share),
        )
        if team.num_processes > 1:
            # After the backward pass, not during it, so that one process can retry on its own.
            loss = reduce(loss, "sum")
            for weight in self._trained:
                weight.grad = reduce(weight.grad, "sum")
        torch.nn.utils.clip_grad_norm_(self._trained, _LONGEST_GRADIENT)
        self.optimizer.param_groups[0]["lr"] = rate
        self.optimizer.step()
        return loss.item()

    def release(self) -> None:
        self.weights.zero_grad()
        self.weights.eval()

    def _accumulate(self, share: list[Sample], batch: Sequence[Sample], tokens: int) -> Tensor:
        if not self.weights.training:
            self.weights.train()
        self.optimizer.zero_grad(set_to_none=False)
        total = torch.zeros((), device=self._hardware.device)
        for chosen in batches([len(sample.input) for sample in share], tokens):
            network = Network(self.weights, self._hardware)
            loss = self._objective.loss(network, [share[n] for n in chosen], batch)
            loss.backward()
            total += loss.detach()
        return total
