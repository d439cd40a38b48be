"""Matrix products, in the hardware's precision."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from modeling.networks.hardware import Hardware

# A GPU is several times slower on a width that is not a multiple of this, like BART's 50,265.
_ALIGNMENT = 64


class Linear:
    """One or more layers that read the same input, as one product.

    Made with gradients on, it serves one step of training. Otherwise it holds a copy of the
    weights, which a CPU lays out once, and not again at every call.
    """

    def __init__(self, hardware: Hardware, *layers: nn.Linear, bias: Tensor | None = None) -> None:
        self.dtype = hardware.dtype
        if layers[0].bias is not None:
            bias = torch.cat([layer.bias for layer in layers])
        weights = [layer.weight.to(hardware.device, self.dtype) for layer in layers]
        self.weight = torch.cat(weights) if len(weights) > 1 else weights[0]
        self.bias = None if bias is None else bias.to(hardware.device, self.dtype)
        self.width = len(self.weight)
        if not self.weight.is_cpu and (extra := -self.width % _ALIGNMENT):
            self.weight = F.pad(self.weight, (0, 0, 0, extra))
            self.bias = None if self.bias is None else F.pad(self.bias, (0, extra))
        if self.weight.is_cpu and not torch.is_grad_enabled() and _can_pack():
            self.weight = torch.ops.mkldnn._reorder_linear_weight(self.weight, 64)

    def __call__(self, x: Tensor) -> Tensor:
        x = x.to(self.dtype)
        if self.weight.is_mkldnn:
            return torch.ops.mkldnn._linear_pointwise(x, self.weight, self.bias, "none", [], "")
        y = F.linear(x, self.weight, self.bias)
        return y if y.shape[-1] == self.width else y[..., : self.width]


def _can_pack() -> bool:
    # These are the operators that torch.compile emits for frozen weights on x86.
    is_x86 = torch.backends.cpu.get_cpu_capability().startswith("AVX")
    return is_x86 and torch.backends.mkldnn.is_available()
