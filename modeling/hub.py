"""Loading pretrained models. Importing this module does not import torch."""

import os
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from modeling.errors import InputError

T = TypeVar("T")

# Read when the hub's client is imported. Without it, that goes online even for a cached model.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")


def load(loader: Callable[..., T], model: str, *, role: str) -> T:
    """Call `loader` with a name on the hub, or a folder, and with transformers' options."""
    from transformers.utils.logging import disable_progress_bar

    disable_progress_bar()
    # The hub's client asks about each file even when it has them all, which is slow offline.
    with suppress(Exception):
        return loader(model, trust_remote_code=False, local_files_only=True)
    try:
        return loader(model, trust_remote_code=False)
    except Exception as error:  # the hub, its HTTP client and the loaders share no base class
        cause = str(error).strip().partition("\n")[0]
        raise InputError(
            f"Cannot load the {role} {model!r}. It must be a folder, or a model on the "
            f"Hugging Face hub, which is downloaded on first use. The cause: {cause}"
        ) from error
