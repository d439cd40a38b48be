"""The processes that train together under `accelerate launch` or `torchrun`, or this one alone."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from accelerate import PartialState


def team() -> "PartialState":
    """Join the others. The first call in a process settles this for every later `Accelerator`."""
    import torch
    from accelerate import PartialState
    from accelerate.utils import parse_flag_from_env

    # Unless told that they are on CPUs, such processes never meet, and each thinks itself main.
    return PartialState(
        cpu=parse_flag_from_env("ACCELERATE_USE_CPU") or not torch.cuda.is_available()
    )
